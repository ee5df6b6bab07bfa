"""Ink in PDF files."""
