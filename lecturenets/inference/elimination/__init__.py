"""Variable elimination on NumPy: one planner and one set of kernels, for floats and exact numbers."""

from lecturenets.inference.elimination.all_marginals import marginals
from lecturenets.inference.elimination.maxima import most_probable
from lecturenets.inference.elimination.sums import check_possible, posterior, probabilities

__all__ = ["check_possible", "marginals", "most_probable", "posterior", "probabilities"]
