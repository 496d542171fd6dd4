"""Each figure, drawn once."""
