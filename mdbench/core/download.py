"""Downloading one file: with progress, further tries, and the true cause of a failure."""

import socket
import ssl
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, NamedTuple

import pooch
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from mdbench.errors import MdbenchError

_SILENT_SECONDS = 30.0
_PAUSES = (1.0, 2.0, 4.0)
_LONGEST_PAUSE = 120
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LINE_SECONDS = 10
_LARGE_BYTES = 1_000_000


class _Failure(NamedTuple):
    cause: str
    may_pass: bool = False
    asked_pause: float = 0


def download(url: str, sha256: str, target: Path) -> Path:
    """`target`, fetched unless it has this checksum already. An error is a phrase on the cause."""
    pauses = iter(_PAUSES)
    while True:
        try:
            return _attempt(url, sha256, target)
        except (OSError, ValueError, EOFError) as error:
            cause, may_pass, asked = _diagnosed(error)
            if asked > _LONGEST_PAUSE:
                raise MdbenchError(f"{cause}, and asks for a pause of {asked:.0f} s") from error
            if not may_pass or (pause := next(pauses, None)) is None:
                raise MdbenchError(cause) from error
        pause = max(pause, asked)
        print(f"{target.name}: {cause}. Trying again in {pause:.0f} s.", file=sys.stderr)
        time.sleep(pause)


def _attempt(url: str, sha256: str, target: Path) -> Path:
    pooch.get_logger().setLevel("WARNING")
    meter, downloader = _Meter(target.name), None
    if url.lower().startswith(("http:", "https:")):
        downloader = pooch.HTTPDownloader(progressbar=meter, timeout=_SILENT_SECONDS)
    try:
        # pooch moves a file into place only once its checksum is right.
        return Path(pooch.retrieve(url, sha256, target.name, target.parent, downloader=downloader))
    finally:
        meter.close()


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


def _diagnosed(error: BaseException) -> _Failure:
    if (response := getattr(error, "response", None)) is not None and response.status_code >= 400:
        cause = f"the server answered {response.status_code}"
        if response.status_code not in _PASSING_STATUSES:
            return _Failure(cause)
        return _Failure(cause, may_pass=True, asked_pause=_asked_pause(response.headers))
    chain = list(_chain(error))
    is_proxy = any(type(each).__name__ == "ProxyError" for each in chain)
    other_end = "the proxy" if is_proxy else "the server"
    for each in chain:
        match each:
            case ssl.SSLCertVerificationError():
                return _Failure(
                    f"the TLS certificate of {other_end} is not trusted ({each.verify_message}; "
                    "if your network has its own authority, set REQUESTS_CA_BUNDLE to its file)"
                )
            case ssl.SSLError():
                was_cut = isinstance(each, ssl.SSLEOFError)
                return _Failure(f"TLS with {other_end} failed ({each.reason or each})", was_cut)
            case TimeoutError():
                silence = f"{other_end} was silent for {_SILENT_SECONDS:g} s"
                return _Failure(f"it timed out, as {silence}", may_pass=True)
            case socket.gaierror():
                return _Failure(f"the name of {other_end} was not found (is this machine offline?)")
            case ConnectionRefusedError():
                return _Failure(f"{other_end} refused the connection", may_pass=True)
    if isinstance(error, OSError) and error.filename:
        return _Failure(
            f"{error.filename} cannot be written ({error.strerror}; MDBENCH_CACHE moves it)"
        )
    if "does not match the known hash" in str(error):
        # With no Content-Length, a file that was cut short shows only by its checksum.
        return _Failure("what arrived is not the pinned file, or only part of it", may_pass=True)
    if is_proxy:
        return _Failure(f"the proxy did not pass it on ({chain[-1]})", may_pass=True)
    if type(error).__name__ in ("ConnectionError", "ChunkedEncodingError", "EOFError"):
        return _Failure("the connection failed or was cut short", may_pass=True)
    return _Failure(getattr(error, "strerror", None) or str(error).rstrip("."))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """requests and urllib3 each wrap the error that says what happened."""
    while error:
        yield error
        wrapped = (each for each in error.args if isinstance(each, BaseException))
        error = next(wrapped, None) or error.__cause__


def _asked_pause(headers: Any) -> float:
    """Retry-After holds seconds or a date."""
    text = headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return float(text)
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(text)
        return float(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    return 0
