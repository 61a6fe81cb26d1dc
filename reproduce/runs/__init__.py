"""Runs: what makes two the same, what is stored of one, and how they are planned and launched."""
