"""Models of the Hugging Face Hub that are on this machine already."""

from pathlib import Path

from reproduce.common.errors import InputError, MissingData
from reproduce.readers.info import HUB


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
