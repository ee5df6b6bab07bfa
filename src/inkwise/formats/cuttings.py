"""Figures, objects and text lines as files of their own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from inkwise import render
from inkwise.analysis import JSON_NAMES, LINK_FIELDS, Analysis, Group
from inkwise.formats.pages import page_to_dict
from inkwise.formats.source import encode_json
from inkwise.ink import Box, Page, Picture, TypedText, union_box

_GROUP_INDICES = ("parent", *(JSON_NAMES[name] for name in LINK_FIELDS))  # meaningless out of the page
_LINE_HEIGHT = 96  # pixels of ink, from which recognisers scale down
_LONGEST_LINE = 8000  # pixels


@dataclass(frozen=True, slots=True)
class Cutting:
    data: bytes
    entry: dict[str, Any]  # where it came from and what it is, as JSON


def cuttings(analysis: Analysis, group_type: str, ending: str) -> Iterator[Cutting]:
    """Each group of one type, in the analysis's order: as a picture or, for `.json`, as a page of strokes."""
    page, words = analysis.page, defaultdict(list)
    lines = [line for line in analysis.lines if line.text]
    for word in analysis.words:
        words[word.parent].append(word)
    for index, group in enumerate(analysis.groups):
        if group.type != group_type:
            continue
        entry: dict[str, Any] = {"source": page.source, "page": page.number}
        entry |= {key: value for key, value in group.to_dict().items() if key not in _GROUP_INDICES}
        if group.type == "line":
            entry["words"] = [{"box": w.box, "strokes": w.strokes, **_text(w)} for w in words[index]]
        elif group.type == "figure" and (text := _text_in(group, lines)):
            entry["text"] = text
        if ending == ".json":
            yield Cutting(_as_strokes(page, group, words[index]), entry)
            continue
        picture = replace(_picture(page, group), title=entry.get("text") or "")
        for fields in entry.get("words", ()):
            corners = picture.frame.apply([fields["box"][:2], fields["box"][2:]])
            fields["pixels"] = corners.round(1).ravel().tolist()
        yield Cutting(render.encode(picture, ending), entry | {"size": picture.frame.size})


def _text(group: Group[int]) -> dict[str, Any]:
    return {"text": group.text, "confidence": group.confidence} if group.text else {}


def _text_in(figure: Group[int], lines: list[Group[int]]) -> str:
    members = set(figure.strokes)
    return "\n".join(str(line.text) for line in lines if line.strokes[0] in members)


def _as_strokes(page: Page, group: Group[int], words: list[Group[int]]) -> bytes:
    numbers = {old: new for new, old in enumerate(group.strokes)}
    groups = [
        {"type": "word", "strokes": [numbers[n] for n in word.strokes], "box": word.box, **_text(word)}
        for word in words
    ]
    if group.type == "line" and group.text:
        groups.append({"type": "line", "strokes": list(numbers.values()), "box": group.box, **_text(group)})
    cut = Page([page.strokes[n] for n in numbers], page.source, page.number, groups=groups)
    return encode_json(page_to_dict(cut)) + b"\n"


def _picture(page: Page, group: Group[int]) -> render.Picture:
    strokes = [page.strokes[n] for n in group.strokes]
    if group.type == "line":
        x0, y0, x1, y1 = group.box
        heights = max(x1 - x0, y1 - y0) / (y1 - y0 or x1 - x0 or 1)
        return render.crop(strokes, plain=True, side=round(min(_LINE_HEIGHT * heights, _LONGEST_LINE)) + 32)
    insets = [inset for inset in page.insets if group.type == "figure" and _shows_in(inset, group.box)]
    box = union_box([group.box, *(inset.box for inset in insets if isinstance(inset, TypedText))])
    backdrop = page.backdrop if group.type == "figure" else None
    return render.crop(strokes, box, insets=insets, paper=render.paper_of(page), backdrop=backdrop)


def _shows_in(inset: TypedText | Picture, box: Box) -> bool:
    """Text belongs to a figure if its middle is inside; a picture shows as far as it reaches in."""
    x0, y0, x1, y1 = inset.box
    if isinstance(inset, TypedText):
        x0, y0 = x1, y1 = (x0 + x1) / 2, (y0 + y1) / 2
    return x0 <= box[2] and box[0] <= x1 and y0 <= box[3] and box[1] <= y1
