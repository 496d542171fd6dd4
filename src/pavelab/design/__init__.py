"""Mixes that should pass, and the next ones to try."""
