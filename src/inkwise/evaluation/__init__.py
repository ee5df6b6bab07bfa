"""Scores results against labelled pages."""
