"""The engines, and the questions that are answered with them or from the graph."""
