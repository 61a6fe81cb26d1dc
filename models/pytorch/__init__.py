"""The path of PyTorch: few kernels, and no waiting for a GPU."""
