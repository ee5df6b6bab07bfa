"""Finding things in notes."""
