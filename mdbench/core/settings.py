"""How fits are made: where, for how long, and whether stored ones count. None changes a figure."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT = 3600.0


@dataclass(frozen=True)
class Settings:
    cache: Path | None = None
    """The store's folder. The default is the user's cache."""
    time_limit: float = TIME_LIMIT
    refit: bool = False
    debug: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False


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
