"""`mdbench.check`: run a suite, and hold it to its expected and pinned figures."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mdbench.api.runs import Folder, run
from mdbench.core.atomic import write_atomically
from mdbench.core.settings import DeviceChoice
from mdbench.core.text import csv_bytes
from mdbench.errors import InputError
from mdbench.report import verdicts as formats
from mdbench.results.output import OutputFolder
from mdbench.results.pins import Pin, pinned_file, read_pins, update_pins
from mdbench.results.results import Results
from mdbench.results.verdicts import Verdict, verdicts
from mdbench.suite.read import Suite, SuiteSource, read_suite


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    verdicts: pd.DataFrame
    """A row for each failed result, expected figure and pin. See `Verdict` for the columns."""
    results: Results
    updated: Path | None = None
    """The pinned file, if it was written."""

    @property
    def passed(self) -> bool:
        return not (self.verdicts["verdict"] == "fail").any()

    def rows(self) -> list[Verdict]:
        return [Verdict(*row) for row in self.verdicts.itertuples(index=False)]

    def __repr__(self) -> str:
        return formats.plain_text(self.rows())

    def _repr_html_(self) -> str:
        return f"<p>{formats.tally(self.rows())}</p>{self.verdicts.to_html(index=False, na_rep='')}"


def check(
    file: SuiteSource | Suite = "benchmarks.yaml",
    suite: str | None = None,
    out: Folder = None,
    cache: Folder = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    update: bool = False,
    junit: Path | str | None = None,
    refit: bool = False,
    debug: bool = False,
    device: DeviceChoice = "auto",
) -> Check:
    """Run a suite as `run` does, and judge it. `out` also gets check.md and check.csv.

    `update` pins this run's figures, unless part of it failed. `junit` names an XML file to write.
    """
    declared = read_suite(file, suite)
    if update and declared.path is None:
        raise InputError("Pins are kept beside a suite file. Give the path of one to update them.")
    pins = read_pins(declared) if update else required_pins(declared)
    if junit is not None:
        _refuse_other_content(Path(junit))
    if out is not None:
        OutputFolder(out).check(["check.md", "check.csv"])
    results = run(declared, None, out, cache, jobs, scheduler, progress, refit, debug, device)
    if update and declared.path and not results.failed:
        outcome = _repinned(results, declared, declared.path, pins)
    else:
        outcome = Check(verdicts(results, declared, pins), results)
    summaries = {
        "check.md": formats.markdown(declared.name, outcome.rows()),
        "check.csv": csv_bytes(outcome.verdicts),
    }
    if junit is not None:
        verdicts_xml = formats.junit(declared.name, outcome.rows())
        try:
            write_atomically(Path(junit), verdicts_xml)
        except OSError as error:
            raise InputError(f"{junit}: {error.strerror}. Give --junit another path.") from None
        # In `out` it must go with the other verdicts when a run changes the figures.
        if out is not None and Path(junit).resolve().is_relative_to(Path(out).resolve()):
            summaries[Path(junit).resolve().relative_to(Path(out).resolve()).as_posix()] = (
                verdicts_xml
            )
    if out is not None:
        OutputFolder(out).write(summaries, owner="check")
    return outcome


def required_pins(suite: Suite) -> list[Pin]:
    """The suite's pins. A gate with nothing to hold would always pass, so it is refused."""
    pins = read_pins(suite)
    if not pins and not suite.expect:
        raise InputError(
            f"{suite.path or 'The suite'}: suite '{suite.name}' has nothing to check. Add `expect` "
            "entries, or pin its figures with `mdbench check --update`."
        )
    return pins


def _repinned(results: Results, suite: Suite, suite_file: Path, old: list[Pin]) -> Check:
    """The verdicts against the old pins, so that what moved is shown, with none of them failing."""
    new = update_pins(suite_file, suite, results)
    table = verdicts(results, suite, old or new)
    changed = (table["kind"] == "pin") & ((table["verdict"] != "pass") | (not old))
    table.loc[changed, ["verdict", "reason"]] = "updated", ""
    table.loc[changed & table["measured"].isna(), "reason"] = "Dropped: there is no such figure."
    return Check(table, results, pinned_file(suite_file))


def _refuse_other_content(path: Path) -> None:
    """Before the run, so that a slip such as `--junit benchmarks.yaml` costs nothing."""
    try:
        with path.open("rb") as file:
            start = file.read(1000)
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give --junit another path.") from None
    if start and b"<testsuite" not in start:
        raise InputError(f"{path} exists and is not JUnit XML. Give --junit another path.")
