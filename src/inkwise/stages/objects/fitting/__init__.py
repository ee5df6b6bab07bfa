"""Clean geometry for rough ink. Pure functions, in which a point is the complex number x + iy."""
