"""The Edgel Index (Cao et al., CVPR 2011): tagged drawings, searched by sketch."""

from inkwise.knowledge.edgel.index import EdgelIndex, Match
from inkwise.knowledge.edgel.store import Tagged, build_index

__all__ = ["EdgelIndex", "Match", "Tagged", "build_index"]
