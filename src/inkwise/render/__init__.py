"""Pictures of pages and results."""
