"""Page generators and training recipes."""
