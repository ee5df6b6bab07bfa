"""What a reMarkable backup says of its notebooks: their titles, their folders, and which are in the trash."""

import json
import re
from pathlib import Path
from typing import Any

from inkwise.batch.sources import shortened

LONGEST_TITLE = 200  # bytes of a file name, which leaves room for an id


class Shelf:
    """The place of one notebook, given by its .content file, among the tablet's folders."""

    def __init__(self, index: Path) -> None:
        self._items: dict[str, dict[str, Any]] = {}  # the notebook, then each folder round it
        name = index.stem
        while name not in self._items and (item := _metadata(index.parent, name)):
            self._items[name] = item
            name = str(item.get("parent"))
        self._own = self._items.get(index.stem, {})

    @property
    def is_shown(self) -> bool:
        """Whether the tablet lists it as a notebook."""
        is_thrown_away = any(i.get("deleted") or i.get("parent") == "trash" for i in self._items.values())
        return not is_thrown_away and self._own.get("type") != "CollectionType"

    @property
    def title(self) -> str | None:
        return str(self._own.get("visibleName") or "") or None

    @property
    def path(self) -> Path:
        """Its folders' titles and its own, as names that any file system takes."""
        return Path(*(_file_name(str(item.get("visibleName"))) for item in reversed(self._items.values())))


def _metadata(folder: Path, name: str) -> dict[str, Any]:
    try:
        item = json.loads((folder / f"{Path(name).name}.metadata").read_bytes())
    except (OSError, ValueError):
        return {}
    return item if isinstance(item, dict) else {}


def _file_name(title: str) -> str:
    safe = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff<>:"/\\|?*]', "_", title).strip(". ")
    return shortened(safe or "_", LONGEST_TITLE)
