"""Marks on writing: underlines, rings, braces, strikes, scribbles and ticks, and what they mark."""
