"""Resampling, the neighbour graph and the rasteriser."""
