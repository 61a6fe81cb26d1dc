"""What the commands that take Hydra overrides have in common."""

from argparse import Namespace
from collections.abc import Sequence

from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.overrides import quote_paths


def composing(options: Namespace) -> tuple[Composer, list[str]]:
    return Composer(options.config_dir), quote_paths(options.overrides)


def asks_to_show(options: Namespace) -> bool:
    if (options.package or options.resolve) and not options.cfg:
        raise InputError("--package and --resolve go with --cfg.")
    if options.cfg and options.info:
        raise InputError("Give either --cfg or --info, not both.")
    return bool(options.cfg or options.info)


def show(options: Namespace, composer: Composer, overrides: Sequence[str]) -> int:
    """Hydra's `--cfg` and `--info`, which print a config and run nothing."""
    if options.cfg:
        composer.show_config(overrides, options.cfg, options.package, options.resolve)
    else:
        composer.show_info(overrides, options.info)
    return 0
