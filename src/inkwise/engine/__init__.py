"""The pipeline, and what it keeps between edits."""
