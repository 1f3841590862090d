"""The workings: one module for each method of the lectures, and for each other kind of question."""
