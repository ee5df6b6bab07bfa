"""tldraw documents."""
