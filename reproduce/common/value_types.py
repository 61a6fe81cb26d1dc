"""Numbers with a range. A setting, or a parameter of an encoder or head, is checked by its type."""

from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(gt=0, description="a whole number above zero")]
Whole = Annotated[int, Meta(ge=0, description="a whole number, zero or more")]
Positive = Annotated[float, Meta(gt=0, description="a number above zero")]
Amount = Annotated[float, Meta(ge=0, description="a number, zero or more")]
Share = Annotated[float, Meta(ge=0, lt=1, description="at least 0 and under 1")]
Seed = Annotated[int, Meta(ge=0, lt=2**31, description="a whole number from 0 to 2147483647")]


def one_of(*choices: str) -> Meta:
    """For `Annotated[str, one_of(...)]`. Hydra's schemas cannot hold a `Literal`."""
    return Meta(pattern=f"^({'|'.join(choices)})$", examples=list(choices))
