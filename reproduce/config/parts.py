"""Parts: the settings that name code, by `_target_`. They are checked without importing Keras."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

from reproduce.common.errors import InputError, suggestion
from reproduce.common.json_files import Json
from reproduce.common.value_types import Amount, Count, Positive, Share, Whole, one_of
from reproduce.config.checks import typed
from reproduce.config.folders import CONF, read_yaml
from reproduce.config.schema import Part, Settings

# An argument's name means the same in each of our functions. Any other is checked by its default.
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("hidden", "units", "layers", "memory", "steps", "words", "others"), Count),
    **dict.fromkeys(("proposals", "filters"), Count),
    **dict.fromkeys(("dropout", "beta_1", "beta_2"), Share),
    **dict.fromkeys(("scale", "epsilon"), Positive),
    **dict.fromkeys(("l2", "margin"), Amount),
    "hops": Whole,
    "cell": Annotated[str, one_of("gru", "lstm")],
    "merge": Annotated[str, one_of("avg", "sum", "max")],
    "reading": Annotated[str, one_of("attentions", "scores", "printed")],
    "halting": Annotated[str, one_of("gating", "adaptive")],
}


def parts_of(settings: Settings) -> Iterator[tuple[str, Part]]:
    """Each part, with its key."""
    model = settings.model
    every: dict[str, Part | None] = {"model.encoder": model.encoder, "model.head": model.head}
    every |= {f"model.loss.{name}": term for name, term in model.loss.items()}
    every["optimizer"] = settings.optimizer
    for key, part in every.items():
        if part and "_target_" in part:
            yield key, part


def is_users(target: str) -> bool:
    return target.partition(".")[0] not in ("reproduce", "keras")


def function_name(target: str) -> str:
    return target.rpartition(".")[2]


def default_arguments(target: str) -> Json | None:
    """What conf/arguments.yaml lists for one of our functions. None for any other."""
    if not target.startswith("reproduce."):
        return None
    return _listed().get(function_name(target))


@cache
def _listed() -> dict[str, Json]:
    return dict(read_yaml(CONF / "arguments.yaml"))


def check_arguments(key: str, part: Part) -> None:
    """A null takes out an inherited argument that the function does not have."""
    own_keys = {"_target_"}
    if key.startswith("model.loss.") and "weight" in part:
        part["weight"] = typed(part["weight"], float, f"{key}.weight")
        own_keys.add("weight")
    defaults = default_arguments(str(part["_target_"]))
    if defaults is None:
        return
    for name in sorted(part.keys() - own_keys):
        if name in defaults:
            hint = _TYPES.get(name, type(defaults[name]))
            may_be_null = defaults[name] is None
            part[name] = typed(part[name], hint | None if may_be_null else hint, f"{key}.{name}")
        elif part[name] is None:
            del part[name]
        else:
            raise not_taken(key, str(part["_target_"]), name, list(defaults))


def not_taken(key: str, target: str, name: str, taken: list[str]) -> InputError:
    nearest = suggestion(f"{key}.{name}", [f"{key}.{other}" for other in taken])
    return InputError(
        f"{target} takes no {name}. It takes: {', '.join(taken) or 'nothing'}.{nearest} "
        f"To take out an argument that a file gives, set {key}.{name} to null."
    )
