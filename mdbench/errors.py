"""The errors that mdbench raises on purpose, and how others' errors are told."""

import difflib
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

_HOST = Path(__file__).parent
_MOST_FRAMES = 4


class MdbenchError(Exception):
    """Something went wrong that a message explains. Commands exit with status 1."""

    trace: str = ""
    """The whole traceback of the plugin's error that caused this one, for a log."""


class InputError(MdbenchError):
    """Bad input. The message names the file, the place and the remedy. Commands exit with 2."""


class Leak(InputError):
    """Something that was said to owe nothing to the known pairs has been shown to."""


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
    """One line on a plugin's error: what it was, and where in the plugin's own code."""
    if isinstance(error, MdbenchError):
        return str(error)
    places = [
        f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
        for frame in reversed(_authors_frames(error))
    ]
    text = f"{type(error).__name__}: {error}"
    return f"{text} ({'; from '.join(places[:_MOST_FRAMES])})" if places else text


def contained(error: BaseException, opening: str = "") -> MdbenchError:
    """`error` as one of ours, which holds no frame and can be sent to another process."""
    kind = next(
        (kind for kind in (Skip, Leak, InputError) if isinstance(error, kind)), MdbenchError
    )
    told = kind(opening + describe(error))
    if isinstance(error, MdbenchError):
        told.trace = error.trace
    else:
        told.trace = "".join(traceback.format_exception(error))
    return told


def raise_together(failures: Iterable[MdbenchError], ending: str = "") -> None:
    """Raise one error that tells of all `failures`, if there are any."""
    if errors := list(failures):
        kind = InputError if all(isinstance(each, InputError) for each in errors) else MdbenchError
        raise kind("\n".join(f"{str(error).rstrip('.')}." for error in errors) + ending)


def _authors_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The frames of the plugin that the host called, without those of the libraries it called."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _library_of(frame) not in (_HOST.name, "python")
    ]
    return [frame for frame in frames if _library_of(frame) in ("", _library_of(frames[0]))]


def _library_of(frame: traceback.FrameSummary) -> str:
    """The installed package that a frame is in, "python" for Python's own code, or else ""."""
    file = Path(frame.filename)
    if file.is_relative_to(_HOST):
        return _HOST.name
    for folder, package in zip(file.parts, file.parts[1:], strict=False):
        if folder.endswith("-packages"):
            return package
    standard = file.is_relative_to(sysconfig.get_path("stdlib"))
    compiled = file.suffix == ".pyx" or file.name.startswith("<frozen")
    return "python" if standard or compiled else ""
