"""The errors that mdbench raises on purpose."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path


class MdbenchError(Exception):
    """Something went wrong that a message explains. Commands exit with status 1."""


class InputError(MdbenchError):
    """Bad input. The message names the file, the place and the remedy. Commands exit with 2."""


class Skip(MdbenchError):
    """Raised by a component to have a pairing reported as skipped, with this reason."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, or lists the valid ones."""
    by_folded = {choice.casefold(): choice for choice in sorted(choices)}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {', '.join(by_folded.values())}." if by_folded else "Remove it."


def describe(error: BaseException) -> str:
    """One line on a plugin's error: what it was, and the line that raised it."""
    if isinstance(error, MdbenchError):
        return str(error)
    text = f"{type(error).__name__}: {error}"
    host = Path(__file__).parent
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if path.suffix == ".py" and not path.is_relative_to(host):
            return f"{text} ({path.name}, line {frame.lineno})"
    return text
