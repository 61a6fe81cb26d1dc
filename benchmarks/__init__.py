"""Timing that only this project's own developers need."""
