"""Models of the Hugging Face Hub."""

import json
import os
from pathlib import Path

from reproduce.common.errors import InputError, MissingData
from reproduce.common.json_files import Json
from reproduce.readers.info import HUB


def is_offline() -> bool:
    """For a command that has no settings."""
    return os.environ.get("REPRODUCE_OFFLINE", "").lower() in ("1", "true")


def config_of(name: str) -> Json:
    """The config.json of the model `hf://NAME`."""
    from huggingface_hub import hf_hub_download

    try:
        path = hf_hub_download(name.removeprefix(HUB), "config.json", local_files_only=is_offline())
        return dict(json.loads(Path(path).read_bytes()))
    except Exception as error:  # the hub's and the network's own
        raise MissingData(f"{name} cannot be had: {str(error).splitlines()[0]}") from None


def cached_folder(name: str) -> str:
    """The folder of the model `hf://NAME` in Hugging Face's cache."""
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name.removeprefix(HUB), "config.json")
    except ValueError as error:
        raise InputError(f"{name} is no model's name: {error}") from None
    if not isinstance(found, str):
        raise MissingData(f"Downloads are off, and {name} is not in Hugging Face's cache.")
    return str(Path(found).parent)
