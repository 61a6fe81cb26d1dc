"""Importing this registers all our layers, so that `keras.saving.load_model` opens a run's."""

import pkgutil
from importlib import import_module

import reproduce.models.bert
import reproduce.models.encoders
import reproduce.models.heads  # noqa: F401
from reproduce.models import baselines

for _module in pkgutil.iter_modules(baselines.__path__):
    import_module(f"{baselines.__name__}.{_module.name}")
