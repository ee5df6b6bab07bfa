"""The graph attention network, and its export as stages that can be run on a few strokes at a time."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from inkwise.graph.features import EDGE_COLUMNS, NODE_COLUMNS
from inkwise.graph.neighbours import NEIGHBOURS
from inkwise.training.fitting import export

WIDTH = 96
MESSAGE_WIDTH = 48
LINK_WIDTH = 32
HEADS = 4


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))


def _sender() -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, MESSAGE_WIDTH, bias=False))


class _Encode(nn.Module):
    def __init__(self, node_inputs: int, edge_inputs: int) -> None:
        super().__init__()
        self.node = _mlp(node_inputs, 160, WIDTH)
        self.link = _mlp(edge_inputs, 64, LINK_WIDTH)
        self.send = _sender()

    def forward(self, nodes: Tensor, edges: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        state = self.node(nodes)
        return state, self.send(state), self.link(edges)


class _Pairs(nn.Module):
    """A vector for each edge, from the stroke, what its neighbour sent and how the two lie."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.own = nn.Linear(WIDTH, MESSAGE_WIDTH)
        self.link = nn.Linear(LINK_WIDTH, MESSAGE_WIDTH, bias=False)

    def forward(self, state: Tensor, received: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        own = self.norm(state)
        return own, (self.link(links) + received).add_(self.own(own).unsqueeze(1)).relu_()


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pairs = _Pairs()
        self.attend = nn.Linear(MESSAGE_WIDTH, HEADS, bias=False)
        self.update = _mlp(WIDTH + HEADS * MESSAGE_WIDTH, 128, WIDTH)
        self.send = _sender()

    def forward(self, state: Tensor, received: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        own, pairs = self.pairs(state, received, links)
        gathered = self.attend(pairs).transpose(1, 2).softmax(-1) @ pairs
        state = state + self.update(torch.cat([own, gathered.flatten(1)], 1))
        return state, self.send(state)


class _Decode(nn.Module):
    def __init__(self, node_outputs: int, edge_outputs: int) -> None:
        super().__init__()
        self.pairs = _Pairs()
        self.node = nn.Linear(WIDTH, node_outputs)
        self.edge = _mlp(MESSAGE_WIDTH, 32, edge_outputs)

    def forward(self, state: Tensor, received: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        own, pairs = self.pairs(state, received, links)
        return self.node(own), self.edge(pairs)


class _HalfStored(nn.Module):
    """A stage whose stored inputs and outputs are half precision, which halves a large page's memory."""

    def __init__(self, stage: nn.Module) -> None:
        super().__init__()
        self.stage = stage

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self.stage(*(tensor.float() for tensor in inputs))
        return tuple(outputs) if isinstance(self.stage, _Decode) else tuple(out.half() for out in outputs)


class GraphNet(nn.Module):
    def __init__(
        self,
        nodes: Sequence[str],
        edges: Sequence[str],
        layers: int,
        node_columns: Sequence[str] = NODE_COLUMNS,
        edge_columns: Sequence[str] = EDGE_COLUMNS,
    ) -> None:
        """`nodes` and `edges` name its outputs, and the columns its inputs."""
        super().__init__()
        self.columns = {"node_columns": list(node_columns), "edge_columns": list(edge_columns)}
        self.outputs = {"nodes": list(nodes), "edges": list(edges)}
        self.encode = _Encode(len(node_columns), len(edge_columns))
        self.layers = nn.ModuleList(_Layer() for _ in range(layers))
        self.decode = _Decode(len(nodes), len(edges))

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        def received(message: Tensor) -> Tensor:
            return message.index_select(0, neighbours.flatten()).view(-1, NEIGHBOURS, MESSAGE_WIDTH)

        state, message, links = self.encode(nodes, edges)
        for layer in self.layers:
            state, message = layer(state, received(message), links)
        node_logits, edge_logits = self.decode(state, received(message), links)
        return node_logits.float(), edge_logits.float()

    def load(self, folder: Path) -> None:
        """Takes the parameters of an exported network. Columns added since then start with no weight."""
        stages: dict[str, nn.Module] = {"encode": self.encode, "decode": self.decode}
        for name, stage in (stages | {f"layer{n}": layer for n, layer in enumerate(self.layers)}).items():
            stored = onnx.load(folder / f"{name}.onnx").graph.initializer
            arrays = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored}
            for key, own in _HalfStored(stage).state_dict().items():
                own.copy_(nn.functional.pad(arrays[key], (0, own.shape[-1] - arrays[key].shape[-1])))

    def export(self, folder: Path, **facts: object) -> None:
        folder.mkdir(exist_ok=True)
        facts |= {"width": WIDTH, "message_width": MESSAGE_WIDTH, "link_width": LINK_WIDTH}
        facts |= {"layers": len(self.layers), **self.outputs, **self.columns}
        node_inputs, edge_inputs = map(len, self.columns.values())
        inputs = {"nodes": torch.zeros(2, node_inputs), "edges": torch.zeros(2, NEIGHBOURS, edge_inputs)}
        export(
            _HalfStored(self.encode), inputs, ["state", "message", "links"], folder / "encode.onnx", **facts
        )
        shapes = {
            "state": (WIDTH,),
            "received": (NEIGHBOURS, MESSAGE_WIDTH),
            "links": (NEIGHBOURS, LINK_WIDTH),
        }
        inputs = {name: torch.zeros(2, *shape).half() for name, shape in shapes.items()}
        for number, layer in enumerate(self.layers):
            export(_HalfStored(layer), inputs, ["next_state", "message"], folder / f"layer{number}.onnx")
        export(_HalfStored(self.decode), inputs, ["nodes", "edges"], folder / "decode.onnx")
