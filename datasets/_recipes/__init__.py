"""Making questions from text."""
