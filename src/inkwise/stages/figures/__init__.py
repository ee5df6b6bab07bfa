"""Gathers drawing and its labels into figures."""
