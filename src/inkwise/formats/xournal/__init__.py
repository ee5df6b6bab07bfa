"""Xournal and Xournal++ notebooks."""
