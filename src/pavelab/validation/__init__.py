"""Splits, scores, intervals and the data's domain: how wrong a model is, and where it holds."""
