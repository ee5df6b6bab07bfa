"""Tells handwriting from drawing."""
