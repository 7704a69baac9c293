"""How fits are made: where, for how long, and whether stored ones count.

None of it changes a figure, except that another kind of device may round differently.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from mdbench.errors import InputError

TIME_LIMIT = 3600.0
DeviceChoice = str | int | Sequence[int | str]


@dataclass(frozen=True)
class Settings:
    cache: Path | None = None
    """The store's folder. The default is the user's cache."""
    time_limit: float = TIME_LIMIT
    refit: bool = False
    reuse: bool = False
    """Whether stored fits of outside code may be reused, as if every entry said so."""
    debug: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False
    device: str = "auto"
    """One of "auto", "cpu", "cuda", or GPUs by number, such as "0,2"."""


def device_setting(choice: DeviceChoice) -> str:
    """`Settings.device` for what a user wrote."""
    text = ",".join(map(str, choice)) if isinstance(choice, list | tuple | range) else str(choice)
    if (word := text.strip().lower()) in ("auto", "cpu", "cuda"):
        return word
    found = [re.fullmatch(r"(?:cuda:)?([0-9]{1,4})", each.strip()) for each in word.split(",")]
    if not all(found):
        raise InputError(
            f"--device is '{text}'. Give auto, cpu, cuda, or GPUs by number, such as 0,2."
        )
    return ",".join(dict.fromkeys(str(int(each[1])) for each in found if each))


def number_from_environment(name: str, example: int) -> float | None:
    if not (given := os.environ.get(name)):
        return None
    with suppress(ValueError):
        if (number := float(given)) >= 0:
            return number
    raise InputError(f"{name} is '{given}'. Set it to a number, such as {example}.")


_current: ContextVar[Settings | None] = ContextVar("settings", default=None)


def current_settings() -> Settings:
    """Those of the run under way, so that the fits that an analysis asks for follow them."""
    return _current.get() or Settings()


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    token = _current.set(settings)
    try:
        yield
    finally:
        _current.reset(token)
