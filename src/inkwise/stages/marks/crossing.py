"""How a mark crosses the writing beside it."""

import numpy as np
import shapely

from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.store.page import PageState


class Crossing:
    def __init__(self, page: PageState, part: Part) -> None:
        lines = [page.strokes[key].points for key in part]
        self._mark = np.concatenate(lines)
        self._letters = page.outlines.samples[as_keys(page.text_among(page.graph.around(part)))]
        ink = shapely.multilinestrings([shapely.linestrings([*line, line[-1]]) for line in lines])
        self._counts = shapely.get_num_coordinates(
            shapely.intersection(shapely.linestrings(self._letters), ink)
        )
        self.count = int(self._counts.sum())

    @property
    def runs_through_writing(self) -> bool:
        """Whether it crosses letters all along, with much of their ink on either side, unlike descenders."""
        if self.count < 4:
            return False
        height, length = np.ptp(self._letters[..., 1], axis=1).mean(), np.ptp(self._mark[:, 0])
        x, y = self._letters[self._counts > 0].reshape(-1, 2).T
        below = (y > np.interp(x, *self._mark[self._mark[:, 0].argsort()].T)).mean()
        return bool(self.count * height > 0.8 * length and 0.3 < below < 0.8)
