"""Bayesian networks as the lectures teach them."""
