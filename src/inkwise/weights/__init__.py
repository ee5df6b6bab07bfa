"""The shipped networks, and how a folder of one's own takes their place."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inkwise.errors import InkError, check_version

FORMAT_VERSION = 2  # version 1 did not name its columns, or say where it came from
SHIPPED = Path(__file__).parent

# ONNX Runtime reports to its makers unless it finds this as it starts, and inkwise is offline.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def runtime() -> Any:
    """ONNX Runtime, with its reporting switched off."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # its Windows builds ignore the variable
    return onnxruntime


class Model:
    """One ONNX file, run on one core. `facts` holds the labels and thresholds stored inside it."""

    def __init__(self, path: Path) -> None:
        self.path, onnxruntime = path, runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            self.facts: dict[str, Any] = json.loads(
                self._session.get_modelmeta().custom_metadata_map["inkwise"]
            )
        except Exception as error:  # the runtime's errors have no narrower base class
            raise InkError(f"{path}: not a weights file that `inkwise train` wrote") from error
        check_version(self.facts["version"], FORMAT_VERSION, f"{path}: a network")

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        outputs: list[np.ndarray] = self._session.run(None, inputs)
        return outputs


def load(name: str, folder: str | os.PathLike[str] | None = None) -> Model:
    """The model of that name from `folder`, or the shipped one if the folder has none.

    A network of several files, such as `strokes/encode`, comes whole from one of the two.
    """
    path = SHIPPED / f"{name}.onnx"
    if folder is not None:
        own = Path(folder) / f"{name}.onnx"
        if own.exists():
            path = own.resolve()
        elif "/" in name and any(own.parent.glob("*.onnx")):
            raise InkError(f"{own}: this part of the network is missing; restore it, or remove {own.parent}")
    return _cached(path, path.stat().st_mtime_ns)


@cache
def _cached(path: Path, _modified: int) -> Model:
    return Model(path)
