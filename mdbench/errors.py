"""The errors that mdbench raises on purpose."""

import difflib
from collections.abc import Iterable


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
