"""Turns an exported convolutional network into 8-bit arithmetic, which is a quarter the size and quicker."""

import contextlib
import io
from pathlib import Path
from types import SimpleNamespace

from inkwise.geometry.arrays import Floats

AT_ONCE = 64


def quantize(path: Path, images: Floats) -> None:
    """Rewrites the file. The `images` are like those it learnt from, and set the range of each layer."""
    from onnxruntime import quantization  # not before inkwise.weights has turned its reporting off

    batches = iter([{"images": batch} for batch in images.reshape(-1, AT_ONCE, *images.shape[1:])])
    quantization.quant_pre_process(path, path, skip_symbolic_shape=True)
    with contextlib.redirect_stdout(io.StringIO()):
        quantization.quantize_static(
            path,
            path,
            SimpleNamespace(get_next=lambda: next(batches, None)),
            op_types_to_quantize=["Conv", "Add", "Relu"],
            per_channel=True,
            reduce_range=True,  # or sums overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
        )
