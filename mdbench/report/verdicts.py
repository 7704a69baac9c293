"""Verdicts as plain lines, Markdown and JUnit XML."""

import math
from collections import Counter
from collections.abc import Sequence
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
    lines = []
    for one in sorted(verdicts, key=lambda one: one.verdict == "fail"):
        lines += [f"{one.verdict.upper():8} {one.kind:6} {title(one)}", " " * 16 + explanation(one)]
    return "\n".join([*lines, tally(verdicts)])


def markdown(suite_name: str, verdicts: Sequence[Verdict]) -> bytes:
    lines = [f"# mdbench check: {markdown_text(suite_name)}", "", f"**{tally(verdicts)}**"]
    for kind, heading in _HEADINGS.items():
        of_kind = [one for one in verdicts if one.kind == kind]
        if of_kind:
            rows = [_row(one) for one in sorted(of_kind, key=lambda one: one.verdict != "fail")]
            headings = ["verdict", " / ".join(LABELS), *_FIGURES, "notes"]
            lines += ["", f"## {heading}", "", Table("", heading, headings, rows).markdown()]
    return "\n".join([*lines, ""]).encode()


def junit(suite_name: str, verdicts: Sequence[Verdict]) -> bytes:
    """A known miss is a skipped test, as pytest reports an expected failure."""
    outcomes = {"fail": "failure", "miss": "skipped", "unpinned": "skipped"}
    name = one_line(suite_name)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(verdicts)))
    for one in verdicts:
        case = ElementTree.SubElement(
            suite, "testcase", classname=f"{name}.{one.kind}", name=title(one)
        )
        if one.verdict in outcomes:
            ElementTree.SubElement(case, outcomes[one.verdict], message=explanation(one))
        ElementTree.SubElement(case, "system-out").text = explanation(one)
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    suite.set("errors", "0")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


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
