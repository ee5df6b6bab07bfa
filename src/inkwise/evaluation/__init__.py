"""Scoring a method on labelled pages."""
