"""Excalidraw scenes, also inside Obsidian notes."""
