"""Sun et al. 2012: a sketch split into objects by proximity, intuitive clues and sketch entropy."""
