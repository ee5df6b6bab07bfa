"""Seeded generators of labelled ink."""
