"""An experiment's result, as Markdown and as a plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    """Rows of figures under common columns. With `axes`, the columns are numbers and each row is a curve."""

    name: str
    title: str
    columns: Sequence[float] | Sequence[str]
    rows: Mapping[str, Sequence[float]] | Mapping[str, Sequence[str]]
    axes: tuple[str, str] | None = None
    log_x: bool = False
    in_report: bool = True  # false for a curve of many points

    def to_markdown(self) -> str:
        if not self.in_report:
            return f"### {self.title}\n\n![{self.title}]({self.name}.png)\n"
        lines = [
            [self.axes[0] if self.axes else "", *map(str, self.columns)],
            ["---"] * (len(self.columns) + 1),
        ]
        for label, values in self.rows.items():
            lines.append([label, *(value if isinstance(value, str) else f"{value:.3f}" for value in values)])
        table = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
        return f"### {self.title}\n\n{table}" + (f"\n![{self.title}]({self.name}.png)\n" if self.axes else "")

    def to_png(self) -> bytes:
        figure = Figure((8, 4.2), layout="constrained")
        plot = figure.subplots()
        for label, values in self.rows.items():
            plot.plot(self.columns, values, "o--" if "," in label else "o-", markersize=3, label=label)
        x, y = self.axes or ("", "")
        plot.set(title=self.title, xlabel=x, ylabel=y, xscale="log" if self.log_x else "linear")
        plot.grid(alpha=0.3)
        figure.legend(loc="outside right center", frameon=False, fontsize="small")
        picture = BytesIO()
        figure.savefig(picture, format="png", dpi=100)
        return picture.getvalue()
