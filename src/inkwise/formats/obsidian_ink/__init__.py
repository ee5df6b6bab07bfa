"""The Ink plugin of Obsidian."""
