"""Strokes as a graph: outlines, neighbours, features, the incremental network and clustering."""
