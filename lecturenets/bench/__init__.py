"""Benchmarks: workloads, the methods that answer them, a runner with budgets, and plots."""
