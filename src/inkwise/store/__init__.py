"""What the stages share: the strokes of a page, their kinds, its groups and the user's corrections."""
