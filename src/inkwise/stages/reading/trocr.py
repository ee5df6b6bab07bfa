"""Microsoft's TrOCR, which writes a line's text itself. It knows English only, and is slow."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import torch
import transformers

from inkwise.errors import NoReader
from inkwise.stages.reading.drawing import DARKNESS, FRAME, MARGIN, Image
from inkwise.stages.reading.words import Transcript, spread


class Guess(NamedTuple):
    text: str
    confidence: float
    width: int


class TrOCR:
    def __init__(self, folder: Path) -> None:
        library: Any = transformers
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        try:
            self._images = library.AutoImageProcessor.from_pretrained(folder)
            self._tokenizer = library.RobertaTokenizer.from_pretrained(folder)
            self._model = library.VisionEncoderDecoderModel.from_pretrained(folder, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise NoReader(f"{folder}: is no TrOCR model: {str(error).strip().splitlines()[0]}") from None

    def look(self, image: Image) -> Guess:
        picture = PIL.Image.fromarray((255 * (1 - image / DARKNESS)).clip(0, 255).astype(np.uint8))
        pixels = self._images(picture.convert("RGB"), return_tensors="pt").pixel_values
        with torch.inference_mode():
            written = self._model.generate(
                pixels,
                max_new_tokens=image.shape[1] // (2 * FRAME) + 4,
                use_cache=True,
                output_scores=True,
                return_dict_in_generate=True,
            )
        surety = torch.cat(written.scores).log_softmax(dim=1).amax(dim=1).mean().exp()
        text = self._tokenizer.decode(written.sequences[0], skip_special_tokens=True)
        # It learnt from lines whose punctuation stands apart, and which mostly end in a full stop.
        text = text.strip().removesuffix(" .").replace(" ,", ",").replace(" .", ".")
        return Guess(text, float(surety), image.shape[1])

    def rough_text(self, seen: Guess) -> str:
        return ""  # no language needs finding

    def transcribe(self, seen: Guess, language: str) -> Transcript:
        return spread(seen.text, seen.confidence, MARGIN, seen.width - MARGIN)
