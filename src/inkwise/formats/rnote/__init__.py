"""Rnote documents."""
