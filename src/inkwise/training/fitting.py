"""The training loop that every recipe shares: seeded, resumable, and exported to ONNX."""

import json
import logging
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from inkwise.training.muon import Muon
from inkwise.weights import FORMAT_VERSION

log = logging.getLogger(__name__)

CHECKPOINT_EVERY = 100
VALIDATE_EVERY = 500
WARMUP_STEPS = 60
ORIGIN = "origin.json"  # beside the weights of a run: its commit, seed and data


def half_precision() -> torch.autocast:
    """bfloat16 where the processor has it; elsewhere it would be emulated, and far slower."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def fit(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    steps: int,
    checkpoint: Path,
    rate: float = 4e-3,
    decay: float = 0.05,
    validate: Callable[[], str] | None = None,
) -> None:
    """Trains up to `steps`, going on from the checkpoint if there is one.

    `loss_at` must draw its batch from the step's number, so that a resumed run repeats an unbroken one.
    `validate` says how the model does on pages that it does not learn from.
    """
    hidden = [p for p in model.parameters() if p.ndim > 1 and min(p.shape[:2]) >= 32]
    others = [p for p in model.parameters() if all(p is not q for q in hidden)]
    # Muon needs far fewer steps than Adam here, but takes only matrices: it gets flat views of the kernels.
    matrices = [_as_matrix(p.data) for p in hidden]
    optimisers = [
        Muon(matrices, rate, decay),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0),
    ]
    parts: list[Any] = [model, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    model.train()
    losses, since = [], time.process_time()
    for step in range(done, steps):
        loss = loss_at(step)
        model.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        for matrix, parameter in zip(matrices, hidden, strict=True):
            matrix.grad = None if parameter.grad is None else _as_matrix(parameter.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(
                (step + 1) / WARMUP_STEPS, 1, 1.4 * (1 - step / steps)
            )
            optimiser.step()
        losses.append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
            seconds = time.process_time() - since
            log.info(
                "%s %d/%d: loss %.4f, %.0f s", checkpoint.stem, step + 1, steps, np.mean(losses), seconds
            )
            if validate and ((step + 1) % VALIDATE_EVERY == 0 or step + 1 == steps):
                log.info("%s, held-out pages: %s", checkpoint.stem, validate())
            losses, since = [], time.process_time()
    model.eval()


def export(
    model: nn.Module, inputs: Mapping[str, Tensor], outputs: Sequence[str], path: Path, **facts: object
) -> None:
    """Writes the model with a free first axis on every input, and `facts` such as its labels inside it."""
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter warns that a newer one exists
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: f"{name}_rows"} for name in (*inputs, *outputs)},
            dynamo=False,
            do_constant_folding=False,  # parameters keep their names, so training can start from the file
        )
    graph = onnx.load(path)
    for folder in path.parents[:2]:
        facts = json.loads((folder / ORIGIN).read_text()) | facts if (folder / ORIGIN).exists() else facts
    onnx.helper.set_model_props(graph, {"inkwise": json.dumps({"version": FORMAT_VERSION, **facts})})
    onnx.save(graph, path)


def _as_matrix(weights: Tensor) -> Tensor:
    return (weights.permute(0, 2, 3, 1) if weights.ndim == 4 else weights).view(len(weights), -1)
