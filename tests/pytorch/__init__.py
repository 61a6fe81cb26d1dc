"""These are collected only with KERAS_BACKEND=torch."""
