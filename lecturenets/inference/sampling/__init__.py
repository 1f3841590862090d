"""Approximate inference: prior sampling, rejection, likelihood weighting and Gibbs sampling, on NumPy."""
