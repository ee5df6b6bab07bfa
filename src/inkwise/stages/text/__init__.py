"""Gathers handwriting into words, lines and blocks."""
