"""`mdbench.check`: run suites, and hold them to their expected and pinned figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from mdbench.api.runs import Folder, run
from mdbench.core.atomic import write_atomically
from mdbench.core.settings import DeviceChoice
from mdbench.core.text import csv_bytes, file_name
from mdbench.errors import InputError, MdbenchError, contained
from mdbench.report import gate_output as formats
from mdbench.results.output import OutputFolder
from mdbench.results.pins import Pin, pinned_file, pinned_suites, read_pins, update_pins
from mdbench.results.results import Results
from mdbench.results.verdicts import Verdict, verdicts
from mdbench.suite.read import Suite, SuiteSource, read_suite, suite_bodies


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    verdicts: pd.DataFrame
    """A row for each failed result, expected figure and pin. See `Verdict` for the columns."""
    by_suite: Mapping[str, Results]
    """The results of each suite that was checked."""
    updated: Path | None = None
    """The pinned file, if it was written."""

    @property
    def results(self) -> Results:
        """Those of the first suite that was checked."""
        return next(iter(self.by_suite.values()))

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
    out: Folder | Callable[[str], Path] = None,
    cache: Folder = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    update: bool = False,
    junit: Path | str | None = None,
    refit: bool = False,
    debug: bool = False,
    device: DeviceChoice = "auto",
    reuse: bool = False,
) -> Check:
    """Run `suite`, or else every suite that has pins or expectations, and judge the figures.

    The first suite's results go into `out`, with check.md and check.csv for all of them, and the
    others' into `out`/suites. `out` may instead give a folder for each suite's name. `update` pins
    a suite's figures, unless part of it failed. `junit` names an XML file to write.
    """
    names = suites_to_check(file, suite, update)
    folders = folders_for(names, out)
    if junit is not None:
        _refuse_other_content(Path(junit))
    if folders[0]:
        OutputFolder(folders[0]).check(["check.md", "check.csv"])
    run_suite = partial(
        run,
        cache=cache,
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
        refit=refit,
        debug=debug,
        device=device,
        reuse=reuse,
    )
    try:
        checks = [
            _check_one(read_suite(file, name), partial(run_suite, out=folder), update)
            for name, folder in zip(names, folders, strict=True)
        ]
    except SystemExit as error:  # A plugin's, which must not pass for success.
        raise contained(error, "Nothing was checked. ") from None
    outcome = Check(
        pd.concat([each.verdicts for each in checks], ignore_index=True),
        {name: results for each in checks for name, results in each.by_suite.items()},
        next((each.updated for each in checks if each.updated), None),
    )
    _write(outcome, folders[0], None if junit is None else Path(junit))
    return outcome


def suites_to_check(
    file: SuiteSource | Suite, suite: str | None, update: bool = False
) -> list[str]:
    """If no suite has anything to check, the first is named, and will be refused."""
    if isinstance(file, Suite):
        return [file.name]
    if suite is not None or not isinstance(file, str | Path):
        return [suite or "suite"]
    bodies, pinned = suite_bodies(file), pinned_suites(Path(file))
    first = next(iter(bodies))
    if update:
        return [name for name in bodies if name == first or name in pinned]
    if gone := [name for name in pinned if name not in bodies]:
        raise InputError(
            f"{pinned_file(Path(file))} has pins for the suite '{gone[0]}', which {file} lacks, "
            "so they cannot be checked. Rename the suite there too, or remove its pins."
        )
    expecting = [name for name, body in bodies.items() if _has_expectations(body)]
    return [name for name in bodies if name in (*pinned, *expecting)] or [first]


def folders_for(names: list[str], out: Folder | Callable[[str], Path]) -> list[Path | None]:
    if out is None or callable(out):
        return [out(name) if out else None for name in names]
    return [Path(out), *(Path(out, "suites", file_name(name)) for name in names[1:])]


def _has_expectations(body: object) -> bool:
    return isinstance(body, Mapping) and bool(body.get("expect"))


def _check_one(suite: Suite, run_suite: Callable[[Suite], Results], update: bool) -> Check:
    if update and suite.path is None:
        raise InputError("Pins are kept beside a suite file. Give the path of one to update them.")
    pins = read_pins(suite) if update else required_pins(suite)
    results = run_suite(suite)
    if update and suite.path and not results.failed:
        return _repinned(results, suite, suite.path, pins)
    return Check(verdicts(results, suite, pins), {suite.name: results})


def _write(outcome: Check, out: Path | None, junit: Path | None) -> None:
    summaries = {
        "check.md": formats.markdown(outcome.rows()),
        "check.csv": csv_bytes(outcome.verdicts),
    }
    if junit:
        verdicts_xml = formats.junit(outcome.rows())
        try:
            write_atomically(junit, verdicts_xml)
        except OSError as error:
            raise InputError(f"{junit}: {error.strerror}. Give --junit another path.") from None
        # If the file is inside `out`, it is recorded as a verdict, so that a later run with other
        # figures removes it.
        if out and junit.resolve().is_relative_to(out.resolve()):
            summaries[junit.resolve().relative_to(out.resolve()).as_posix()] = verdicts_xml
    if out:
        with (folder := OutputFolder(out)).locked():
            if not folder.holds("results.csv", csv_bytes(outcome.results.table)):
                raise MdbenchError(f"Another run has just written to {out}. Choose another --out.")
            folder.write(summaries, owner="check")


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
    return Check(table, {suite.name: results}, pinned_file(suite_file))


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
