"""Runs the stages, and gives a live page its ids, its undo and its saved state."""
