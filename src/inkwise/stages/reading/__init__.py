"""Reading: from the strokes of a line to its text. Searching imports this, so it must stay empty."""
