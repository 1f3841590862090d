"""Worked solutions and drawings."""
