"""Pretrained language models as readers, on `transformers` and PyTorch."""
