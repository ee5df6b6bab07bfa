"""Writes generated pages of the six scenarios, one file each, for `inkwise evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
import typer

from inkwise.formats.pages import page_to_dict
from inkwise.geometry.pen import Pen
from inkwise.training.corpus import load_corpus
from inkwise.training.generators.diagrams import SCENARIOS
from inkwise.training.generators.writing import Hand


def main(
    out: Path,
    data: Annotated[list[Path], typer.Option(help="Labelled pages to take handwriting from.")],
    split: Literal["train", "test"] = "test",
    pages: int = 40,
    seed: int = 0,
) -> None:
    corpus = load_corpus(data, split)
    out.mkdir(parents=True, exist_ok=True)
    for number, (name, draw) in enumerate(SCENARIOS.items()):
        with (out / f"{name}.jsonl").open("wb") as file:
            for index in range(pages):
                hand = Hand(
                    Pen(np.random.default_rng([seed, split == "test", number, index])), corpus, real=True
                )
                page = (
                    draw(hand)
                    .moved((0, 0), 12)
                    .to_page(id=f"{name}-{index}", split=split, writer="generated")
                )
                file.write(msgspec.json.encode(page_to_dict(page)) + b"\n")


typer.run(main)
