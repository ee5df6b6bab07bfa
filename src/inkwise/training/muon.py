"""The Muon optimiser (Jordan et al. 2024). PyTorch's own works in bfloat16, which many processors emulate."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = (3.4445, -4.7750, 2.0315)
ADAM_SIZE = 0.2  # the root mean square of Adam's steps, so that one rate serves both


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is not None:
                average = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
                average.lerp_(matrix.grad, 1 - MOMENTUM)
                direction = _orthogonalised(matrix.grad.lerp(average, MOMENTUM))
                matrix *= 1 - group["lr"] * group["weight_decay"]
                matrix -= group["lr"] * ADAM_SIZE * math.sqrt(max(matrix.shape)) * direction


def _orthogonalised(matrix: Tensor) -> Tensor:
    """With every singular value brought near to 1, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
