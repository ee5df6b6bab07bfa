"""SVG, as pen apps write it."""
