"""Readers and datasets, written for use outside this package."""
