"""Doing the runs: each in a process of its own, under one of Hydra's launchers or sweepers."""
