"""PaddlePaddle's PP-OCR text recognisers, as ONNX files."""

import string
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from inkwise.errors import NoReader
from inkwise.stages.reading.drawing import HEIGHT, Image
from inkwise.stages.reading.frames import BLANK, Frames
from inkwise.stages.reading.lexicon import lexicon
from inkwise.stages.reading.transcripts import transcribe
from inkwise.stages.reading.words import Transcript
from inkwise.weights import runtime

FAINTEST = 1e-3  # a character beyond ASCII is dropped unless some frame gives it this much


class PPOCR:
    def __init__(self, file: Path) -> None:
        """Raises NoReader unless the file is a recogniser whose characters are in it or beside it."""
        onnxruntime = runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # no two lines are as wide
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            _, classes = self._run(np.zeros((HEIGHT, HEIGHT), np.float32)).shape
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise NoReader(f"{file}: is no PP-OCR text recogniser: {str(error).splitlines()[0]}") from None
        listed = self._listed_characters(file)
        if classes - len(listed) not in (1, 2):  # the blank, and in most models a space
            raise NoReader(f"{file}: tells {classes - 2:,} characters apart, but {len(listed):,} are listed")
        self._characters = [BLANK, *(name[:1] or "\ufffd" for name in listed), " "][:classes]
        self._always = np.isin(self._characters, [BLANK, *string.printable])

    def look(self, image: Image) -> Frames:
        probabilities = self._run(image)
        kept = np.flatnonzero(self._always | (probabilities.max(axis=0) >= FAINTEST))
        return Frames([self._characters[n] for n in kept], probabilities[:, kept].astype(np.float64))

    def rough_text(self, seen: Frames) -> str:
        return seen.best_path()

    def transcribe(self, seen: Frames, language: str) -> Transcript:
        return transcribe(seen, lexicon(language))

    def _run(self, image: Image) -> NDArray[np.float32]:
        colours = np.tile(1 - 2 * image, (1, 3, 1, 1))  # from -1 for black to 1 for white
        return np.asarray(self._session.run(None, {self._input: colours})[0][0])

    def _listed_characters(self, file: Path) -> list[str]:
        if listed := self._session.get_modelmeta().custom_metadata_map.get("character"):
            return list(listed.removesuffix("\n").split("\n"))
        beside = (file.with_suffix(".yml"), file.with_name("inference.yml"))
        config = next(filter(Path.is_file, beside), None)
        if config is None:
            raise NoReader(f"{file}: lists no characters in its metadata, and has no inference.yml beside it")
        try:
            # The base loader leaves every scalar a string, so "~" and "=" stay characters.
            settings = yaml.load(config.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            return list(settings["PostProcess"]["character_dict"])
        except (yaml.YAMLError, KeyError, TypeError):
            raise NoReader(f"{config}: has no PostProcess.character_dict") from None
