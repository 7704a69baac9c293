"""Downloading one file through pooch, with a sign of progress."""

import sys
import time
from pathlib import Path

import pooch
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from mdbench.errors import MdbenchError

_SILENT_SECONDS = 30.0
_RETRIES = 2
_LINE_SECONDS = 10
_LARGE_BYTES = 1_000_000


def download(url: str, sha256: str, target: Path) -> Path:
    """`target`, fetched unless it has this checksum already. An error is a phrase on the cause."""
    pooch.get_logger().setLevel("WARNING")
    name = target.name
    registry = pooch.Pooch(target.parent, "", {name: sha256}, {name: url}, _RETRIES)
    meter, downloader = _Meter(name), None
    if url.lower().startswith(("http:", "https:")):
        downloader = pooch.HTTPDownloader(progressbar=meter, timeout=_SILENT_SECONDS)
    try:
        # pooch moves a file into place only once its checksum is right.
        return Path(registry.fetch(name, downloader=downloader))
    except (OSError, ValueError, EOFError) as error:
        raise MdbenchError(str(_first_cause(error)).rstrip(".")) from error
    finally:
        meter.close()


def _first_cause(error: BaseException) -> BaseException:
    """requests and urllib3 each wrap the error that says what happened."""
    return _first_cause(error.__context__) if error.__context__ else error


class _Meter:
    """What pooch takes for a progress bar. In a log, a large or slow file gets lines instead."""

    def __init__(self, name: str) -> None:
        self.total = 0
        self._name, self._received, self._told = name, 0, time.monotonic()
        label, console = TextColumn("{task.description}", markup=False), Console(stderr=True)
        columns = label, BarColumn(), DownloadColumn(), TransferSpeedColumn()
        self._bar = Progress(*columns, console=console, disable=not console.is_terminal)
        self._row = self._bar.add_task(f"Downloading {name}")

    def update(self, size: int) -> None:
        is_first, self._received = not self._received, self._received + size
        received = min(self._received, self.total or self._received)
        if not self._bar.disable:
            self._bar.start()
            self._bar.update(self._row, completed=received, total=self.total or None)
        elif (is_first and self.total >= _LARGE_BYTES) or (
            time.monotonic() > self._told + _LINE_SECONDS
        ):
            of_total = f" of {self.total / 1e6:.1f}" if self.total else ""
            print(f"Downloading {self._name}: {received / 1e6:.1f}{of_total} MB", file=sys.stderr)
            self._told = time.monotonic()

    def reset(self) -> None:
        """pooch calls this before it fills the bar, which `update` caps."""

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()
