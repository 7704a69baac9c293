"""Verdicts as plain lines, Markdown and JUnit XML."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from xml.etree import ElementTree

from mdbench.core.text import markdown_text, one_line
from mdbench.drawing.table import Datum, Table, marked
from mdbench.report.marks import flags_of
from mdbench.results.pins import LABELS
from mdbench.results.verdicts import Verdict

_HEADINGS = {"run": "Failed results", "expect": "Expected figures", "pin": "Pinned figures"}
_FIGURES = ("expected", "tolerance", "measured", "difference")


def title(verdict: Verdict) -> str:
    labels = " / ".join(getattr(verdict, label) for label in LABELS)
    return one_line(marked(labels, flags_of(verdict)))


def explanation(verdict: Verdict) -> str:
    figures = ", ".join(f"{name} {text}" for name, text in _figures(verdict).items() if text)
    return one_line(". ".join(filter(None, [figures, _notes(verdict)])))


def tally(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.verdict for verdict in verdicts)
    listed = ", ".join(f"{count} {name}" for name, count in counts.items())
    return f"Check {'failed' if counts['fail'] else 'passed'}: {listed}."


def plain_text(verdicts: Sequence[Verdict]) -> str:
    """Failures come last, where the reader of a log looks."""
    lines, has_several = [], len(_by_suite(verdicts)) > 1
    for one in sorted(verdicts, key=lambda one: one.verdict == "fail"):
        where = f"{one_line(one.suite)}: {title(one)}" if has_several else title(one)
        lines += [f"{one.verdict.upper():8} {one.kind:6} {where}", " " * 16 + explanation(one)]
    return "\n".join([*lines, tally(verdicts)])


def markdown(verdicts: Sequence[Verdict]) -> bytes:
    suites = _by_suite(verdicts)
    lines = [f"# mdbench check: {markdown_text(', '.join(suites))}", "", f"**{tally(verdicts)}**"]
    for (name, own), (kind, heading) in product(suites.items(), _HEADINGS.items()):
        if of_kind := [one for one in own if one.kind == kind]:
            rows = [_row(one) for one in sorted(of_kind, key=lambda one: one.verdict != "fail")]
            headings = ["verdict", " / ".join(LABELS), *_FIGURES, "notes"]
            where = f" of {markdown_text(name)}" if len(suites) > 1 else ""
            lines += ["", f"## {heading}{where}", "", Table("", heading, headings, rows).markdown()]
    return "\n".join([*lines, ""]).encode()


def junit(verdicts: Sequence[Verdict]) -> bytes:
    """A known miss is a skipped test, as pytest reports an expected failure."""
    outcomes = {"fail": "failure", "miss": "skipped", "unpinned": "skipped"}
    root = ElementTree.Element("testsuites")
    for name, own in _by_suite(verdicts).items():
        suite = ElementTree.SubElement(root, "testsuite", name=one_line(name), tests=str(len(own)))
        for one in own:
            case = ElementTree.SubElement(
                suite, "testcase", classname=f"{one_line(name)}.{one.kind}", name=title(one)
            )
            if one.verdict in outcomes:
                ElementTree.SubElement(case, outcomes[one.verdict], message=explanation(one))
            ElementTree.SubElement(case, "system-out").text = explanation(one)
        suite.set("failures", str(len(suite.findall("testcase/failure"))))
        suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
        suite.set("errors", "0")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _by_suite(verdicts: Sequence[Verdict]) -> dict[str, list[Verdict]]:
    suites: dict[str, list[Verdict]] = {}
    for one in verdicts:
        suites.setdefault(one.suite, []).append(one)
    return suites


def _figures(verdict: Verdict) -> dict[str, str]:
    # Four decimals, as papers print them, unless the tolerance is finer than that shows.
    decimals = 6 if verdict.tolerance < 0.0005 else 4
    patterns = ("g", "g", f".{decimals}f", f"+z.{decimals}f")
    return {
        name: "" if math.isnan(figure := getattr(verdict, name)) else format(figure, pattern)
        for name, pattern in zip(_FIGURES, patterns, strict=True)
    }


def _notes(verdict: Verdict) -> str:
    notes = {"": verdict.reason, "Source: ": verdict.source, "Known miss: ": verdict.known_miss}
    return " ".join(f"{lead}{note.rstrip('. ')}." for lead, note in notes.items() if note)


def _row(verdict: Verdict) -> list[Datum]:
    figures = [Datum(text, getattr(verdict, name)) for name, text in _figures(verdict).items()]
    return [Datum(verdict.verdict), Datum(title(verdict)), *figures, Datum(_notes(verdict))]
