"""Turns strokes into a distribution over words."""
