"""Fitted models as plain data that predict. Every learner ends in one of these, and they need NumPy alone."""
