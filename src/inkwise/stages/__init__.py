"""The steps of the analysis."""
