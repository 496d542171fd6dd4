"""What the data show before any model is fitted."""
