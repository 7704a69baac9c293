"""Patients with miRNA expression and a follow-up time."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mdbench import Floats, InputError
from mdbench.names import match_mirnas, mirna_spelling, parse_mirna
from mdbench.tables import number, read_columns, read_matrix
from mdbench_plugins.analyses.followup.kaplan_meier import Group
from mdbench_plugins.datasets.resources import tcga
from mdbench_plugins.datasets.resources.public_files import read_rows

_MISSING = ("", "na", "nan", "n/a", "null", "--")
_EVENTS = dict.fromkeys(("1", "1.0", "true", "yes", "dead", "deceased"), True)
_EVENTS |= dict.fromkeys(("0", "0.0", "false", "no", "alive", "living", "censored"), False)

Outcomes = dict[str, tuple[float, bool]]


@dataclass(frozen=True, eq=False)
class Cohort:
    name: str
    time_label: str
    expression: Mapping[str, Floats]
    """Each miRNA's level in each patient, NaN where it was not measured.
    Two arms that the cohort does not tell apart are one entry, under their precursor's name."""
    patients: Group
    left_out: int
    """Patients who have expression but no outcome."""


def tcga_breast(mirnas: Sequence[str]) -> Cohort:
    clinical = {row[0]: row[1:] for row in read_rows(tcga.CLINICAL)}
    rows = zip(
        clinical["attrib_name"], clinical["overall_survival"], clinical["status"], strict=True
    )
    outcomes = {
        _patient_key(patient): (float(days) / 365.25, _EVENTS[status])
        for patient, days, status in rows
        if "NA" not in (days, status)
    }
    names = list(
        {mirna_spelling(name): name for name in map(_without_arm, mirnas)}.values()
    )  # It measured precursors.
    patients, levels = tcga.breast_expression(names)
    by_name = dict(zip(names, levels, strict=True))
    return _joined("breast cancer (TCGA-BRCA)", "years", patients, by_name, outcomes)


def _without_arm(name: str) -> str:
    parts = parse_mirna(name)
    return str(parts._replace(arm="")) if parts.arm else name


def own_cohort(
    mirnas: Sequence[str],
    expression: Path,
    clinical: Path,
    headings: tuple[str, str, str],
    encoding: str | None = None,
) -> Cohort:
    """`headings` are those of the clinical table's patient, time and event columns."""
    outcomes = _read_outcomes(clinical, headings, encoding)
    matrix = read_matrix(expression, encoding=encoding)
    measured, patients, levels = matrix.rows or (), matrix.columns or (), matrix.values
    if _count_among(measured, outcomes) > _count_among(patients, outcomes):
        measured, patients, levels = patients, measured, levels.T
    if not (measured and _count_among(patients, outcomes)):
        raise InputError(
            f"{expression}: it names no patient who has an outcome in {clinical}. Give it miRNAs "
            "on one side and the same patient names on the other."
        )
    if repeated := [name for name, n in Counter(map(_patient_key, patients)).items() if n > 1]:
        raise InputError(f"{expression}: patient '{repeated[0]}' is there twice. Keep one sample.")
    chosen: dict[str, tuple[str, Floats]] = {}
    for name, loci in zip(mirnas, match_mirnas(mirnas, measured), strict=True):
        row = np.full(len(patients), np.nan)
        if loci:
            row = np.ma.masked_invalid(levels[loci]).mean(axis=0).filled(np.nan)
            if not any(parse_mirna(measured[each]).arm for each in loci):
                name = _without_arm(name)
        chosen.setdefault(mirna_spelling(name), (name, row))
    return _joined(expression.name, headings[1], patients, dict(chosen.values()), outcomes)


def _read_outcomes(path: Path, headings: tuple[str, str, str], encoding: str | None) -> Outcomes:
    columns = read_columns(path, headings, encoding=encoding)
    outcomes: Outcomes = {}
    rows = zip(*(columns[heading] for heading in headings), strict=True)
    for row, (patient, time, event) in enumerate(rows):
        if time.casefold() in _MISSING or event.casefold() in _MISSING:
            continue
        if (length := number(time)) is None or length < 0:
            raise columns.error(f"the time is '{time}'. Write a number, 0 or more.", row)
        if event.casefold() not in _EVENTS:
            raise columns.error(f"the event is '{event}'. Write 1, or 0 if censored.", row)
        if _patient_key(patient) in outcomes:
            raise columns.error(f"patient '{patient}' is there twice. Keep one row.", row)
        outcomes[_patient_key(patient)] = length, _EVENTS[event.casefold()]
    return outcomes


def _patient_key(name: str) -> str:
    """R turns the dashes of a column's name into dots."""
    return re.sub(r"[. ]", "-", name).casefold()


def _count_among(names: Sequence[str], outcomes: Outcomes) -> int:
    return sum(_patient_key(name) in outcomes for name in names)


def _joined(
    name: str,
    time_label: str,
    patients: Sequence[str],
    levels: Mapping[str, Floats],
    outcomes: Outcomes,
) -> Cohort:
    keys = [_patient_key(patient) for patient in patients]
    kept = [column for column, key in enumerate(keys) if key in outcomes]
    times = np.array([outcomes[keys[column]][0] for column in kept])
    events = np.array([outcomes[keys[column]][1] for column in kept])
    of_kept = {mirna: row[kept] for mirna, row in levels.items()}
    return Cohort(name, time_label, of_kept, Group(times, events), len(keys) - len(kept))
