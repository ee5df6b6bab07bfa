"""What the stroke network and the structure network both learn, and how they do on held-out pages."""

import torch
from torch import Tensor

from inkwise.analysis import FIGURE_NAMES, ROLES
from inkwise.stages.labels import MARKS
from inkwise.training.graphnet import GraphNet
from inkwise.training.graphs import Batch, binary_loss, class_loss, edge_loss
from inkwise.training.sketch import NONE, UNKNOWN, Column

NODE_OUTPUTS = ("text", "mark", "figure", *MARKS, *ROLES, *FIGURE_NAMES)
EDGE_OUTPUTS = ("line", "figure", "object")
PRIOR_STROKES = 300  # a calibration fitted on fewer held-out strokes than this stays near to none


def page_loss(
    nodes: Tensor, edges: Tensor, batch: Batch, free: Tensor, figures: float, names: float = 1
) -> Tensor:
    """`free` nodes are those whose kind is not given.

    `figures` is how much figures count, and `names` how much those of marks, roles and figures do.
    """
    labels = batch.labels
    text, mark, figure = labels[:, Column.TEXT], labels[:, Column.MARK], labels[:, Column.FIGURE]
    role, kind = labels[:, Column.LINE_ROLE], labels[:, Column.FIGURE_KIND]
    flags, marks, roles, kinds, _ = nodes.tensor_split(
        [NODE_OUTPUTS.index(names[0]) for names in (MARKS, ROLES, FIGURE_NAMES)] + [len(NODE_OUTPUTS)], 1
    )
    return (
        2 * binary_loss(flags[:, 0], text == 1, (text != UNKNOWN) & free)
        + 0.5 * binary_loss(flags[:, 1], mark >= 0, (mark != UNKNOWN) & (text == 0))
        + names * 0.02 * class_loss(marks, mark, mark >= 0)
        + names * 0.1 * class_loss(roles, role, role >= 0)
        + 2 * edge_loss(edges[..., 0], batch, Column.LINE, outsiders=True)
        + 0.15 * edge_loss(edges[..., 2], batch, Column.OBJECT)
        + figures * 0.3 * binary_loss(flags[:, 2], figure >= 0, figure != UNKNOWN)
        + names * figures * 0.08 * class_loss(kinds, kind, kind >= 0)
        + figures * edge_loss(edges[..., 1], batch, Column.FIGURE, outsiders=True)
    )


@torch.no_grad()
def report(model: GraphNet, held_out: Batch) -> str:
    nodes, edges = model(*held_out[:3])
    text = held_out.labels[:, Column.TEXT]
    right = ((nodes[:, 0] > 0) == (text == 1))[text > NONE].float().mean()
    lines = edge_loss(edges[..., 0], held_out, Column.LINE, outsiders=True)
    figures = edge_loss(edges[..., 1], held_out, Column.FIGURE, outsiders=True)
    return f"kinds right {right:.4f}, loss on lines {lines:.4f}, on figures {figures:.4f}"


@torch.no_grad()
def calibration(model: GraphNet, held_out: Batch | None) -> dict[str, float]:
    """The shift and the temperature that make its chances of text true on pages that it has not seen."""
    if held_out is None:
        return {"text_bias": 0.0, "temperature": 1.0}
    text = held_out.labels[:, Column.TEXT]
    logits, known = model(*held_out[:3])[0][:, 0], text > NONE

    def misfit(pair: list[float]) -> float:
        bias, temperature = pair
        loss = binary_loss((logits - bias) / temperature, text == 1, known) * known.sum()
        return float(loss) + PRIOR_STROKES / 100 * (bias**2 + (temperature - 1) ** 2)

    choices = torch.cartesian_prod(torch.arange(-20, 31) / 10, torch.arange(8, 26) / 10).tolist()
    bias, temperature = min(choices, key=misfit)
    return {"text_bias": round(bias, 1), "temperature": round(temperature, 1)}
