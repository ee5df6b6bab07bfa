"""Avola et al. 2017: handwriting or drawing, by six features of aggregated strokes and an SVM."""
