"""The points of a sweep, as Hydra's sweepers find them."""

from collections.abc import Sequence
from dataclasses import dataclass

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ValueType
from hydra.types import RunMode

from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.overrides import chooses_a_file, key_of, parsed
from reproduce.config.session import hydra_on


@dataclass(frozen=True)
class Sweep:
    """What a command line asks for. Without `-m` it is a sweep of one point."""

    points: list[list[str]]  # the overrides of each
    multirun: bool
    # With Optuna, which chooses its points as it goes, `points` holds only what they all share.
    searches: bool = False


def sweep_of(composer: Composer, overrides: Sequence[str], multirun: bool) -> Sweep:
    fixed = [override for override in overrides if not parsed(override).is_sweep_override()]
    about_hydra = [o for o in fixed if chooses_a_file(o) or key_of(o).startswith("hydra")]
    may_set_sweeper = composer.config_dir or any(
        key_of(override).startswith(("hydra", "experiment")) for override in overrides
    )
    if not may_set_sweeper:
        return Sweep(_combinations(composer, overrides) if multirun else [[*overrides]], multirun)

    hydra = composer.config(about_hydra).hydra
    multirun = multirun or hydra.mode == RunMode.MULTIRUN
    sweeper = str(hydra.sweeper._target_).rpartition(".")[2]
    params = dict(hydra.sweeper.get("params") or {})
    if not multirun:
        if params or sweeper != "BasicSweeper":
            raise InputError("hydra.sweeper is set, and only a sweep uses it. Add -m.")
        return Sweep([[*overrides]], multirun)
    if sweeper == "OptunaSweeper":
        return Sweep([fixed], multirun, searches=True)
    if sweeper != "BasicSweeper":
        raise InputError(f"{sweeper} is not supported. hydra/sweeper is basic or optuna.")
    from_params = [f"{key}={values}" for key, values in params.items()]
    return Sweep(_combinations(composer, [*from_params, *overrides]), multirun)


def _combinations(composer: Composer, overrides: Sequence[str]) -> list[list[str]]:
    """Of two overrides of one key, the later wins."""
    for override in overrides:
        if parsed(override).value_type == ValueType.INTERVAL_SWEEP:
            raise InputError(
                f"'{override}' has endless values. List some, use range(), or search with "
                "hydra/sweeper=optuna."
            )
    for_hydra = [override for override in overrides if key_of(override).startswith("hydra")]
    for_runs = [override for override in overrides if override not in for_hydra]
    with hydra_on(composer.folders) as hydra:
        parser = OverridesParser.create(hydra.config_loader)  # glob() needs each group's options
        swept = parser.parse_overrides(for_runs)
        for one in swept:
            if one.is_sweep_override() and not list(one.sweep_string_iterator()):
                raise InputError(f"'{one.input_line}' gives no value.")
        (points,) = BasicSweeper.split_arguments(swept, max_batch_size=None)
    return [[*point, *for_hydra] for point in points]
