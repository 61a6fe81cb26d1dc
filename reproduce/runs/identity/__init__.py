"""A run is its settings, its data, its seed and its code. Two are the same only if all four are."""
