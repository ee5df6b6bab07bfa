"""InkML, on its own and inside Office files."""
