"""Text to questions, claims and numbers, and back."""
