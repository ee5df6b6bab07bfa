"""Gathers drawing into objects, shapes, connectors and figures."""
