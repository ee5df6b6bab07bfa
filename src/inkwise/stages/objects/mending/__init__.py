"""Mends a segmenter's shapes and arrows by their geometry, which its network does not see.

It parts a shape from a connector that was taken with it, joins sides that close into a shape, gives a shape
the strokes that patch its outline, gives a line the head or the arrow at its end, and sweeps up crumbs.
Drawings of things are left as they are.
"""

from inkwise.stages.objects.mending.mender import Mender

__all__ = ["Mender"]
