"""Telling the titles and the heading at the top of a list from its first name."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mdbench.tables.file_table import mostly_numbers, number
from mdbench.tables.words import axis_named, heading_key, is_disease, is_rna

MOST_ABOVE = 10
"""How many lines may stand above the first name."""
_HEADING = re.compile(
    r"(all)?((mi|micro|nc|lnc|circ|pi|sno)?rna|mir|disease|dis|drug|gene|target|protein|microbe|"
    r"mesh|do|node|entity|illness|condition|compound|item|疾病)?s?"
    r"(name|id|index|idx|no|num|number|list|symbol|term|label|title|value|名称?|序号)?s?|x"
)
_AUTOMATIC = re.compile(r"(c|v|x|var|col|column|field|unnamed)[01]")
_TITLE = re.compile(
    r"\b(names?|lists?|table|sheet|export\w*|generated|report|data\w*|associations?|source|"
    r"version|hmdd|mirnas?)\b|: |^cancers?$|^\W|^diseases? \w",
    re.IGNORECASE,
)


def is_heading(cell: str, below: Sequence[str]) -> bool:
    """Whether `cell` can only be the heading of the names below it."""
    key = heading_key(cell)
    if not key or cell in below or _pattern_of(cell) == _usual_pattern(below):
        return False
    if number(cell) is not None:
        return not mostly_numbers(below)
    # Cancer is a disease too.
    names_a_side = bool(axis_named(cell)) and key != "cancer"
    return names_a_side or bool(_HEADING.fullmatch(key) or _AUTOMATIC.fullmatch(key))


def openings(cells: Sequence[str], lines: Sequence[int], has_heading: bool) -> list[int]:
    """Each row at which the names could start, the likeliest first."""
    last, start = min(len(cells) - 1, MOST_ABOVE), 0
    for row in range(last):
        below = cells[row + 1 :]
        is_after_title = row > 0 and lines[row] > lines[row - 1] + 1
        if _is_name(cells[row], below):
            break
        if is_heading(cells[row], below) and (is_after_title or row == start):
            start, has_heading = row + 1, True
        elif row == start and cells[row].startswith(("#", "sep=")):
            start = row + 1
    likeliest = start
    while likeliest < last and _is_unlike(cells[likeliest], cells[likeliest + 1 :]):
        likeliest += 1
    found = list(range(likeliest, start - 1, -1))
    if has_heading or likeliest >= last or _is_name(cells[likeliest], cells[likeliest + 1 :]):
        return found
    after_gaps = [row for row in range(start + 1, last + 1) if lines[row] > lines[row - 1] + 1]
    if likeliest == start or likeliest in after_gaps:
        found.append(likeliest + 1)
    return list(dict.fromkeys([*found, *after_gaps[:1]]))


def _is_name(cell: str, below: Sequence[str]) -> bool:
    """Whether `cell` is plainly one more of the names below it."""
    if is_heading(cell, below) or _is_unlike(cell, below):
        return False
    if is_rna(cell) or is_disease(cell) or _usual_pattern(below):
        return True
    initials = [name[:2].casefold() for name in (cell, *below[:20])]
    return len(initials) > 8 and all(a <= b for a, b in pairwise(initials))


def _is_unlike(cell: str, below: Sequence[str]) -> bool:
    if _TITLE.search(cell) and not any(map(_TITLE.search, below[len(below) // 2 :][:20])):
        return True
    if usual := _usual_pattern(below):
        return _pattern_of(cell) != usual and not is_rna(cell) and not is_disease(cell)
    return not re.search("[a-zA-Z]", cell) and all(map(str.isascii, below[:20]))


def _usual_pattern(names: Sequence[str]) -> str | None:
    """What four in five of the later `names` have in common, if anything."""
    later = names[min(MOST_ABOVE, max(len(names) - 2, 0)) :][:200]
    patterns = Counter(map(_pattern_of, later)).most_common(1)
    if not patterns or 5 * patterns[0][1] < 4 * len(later):
        return None
    return patterns[0][0] or None


def _pattern_of(name: str) -> str:
    """The prefix of a systematic name, such as D001943, DOID:162 or mir-a, or else ""."""
    if is_rna(name):
        return "RNA"
    found = re.fullmatch(r"([^\d\s]*)\d+|([^\W\d]{1,5}[-_:])\S+", name)
    return f"{found[1] or found[2] or ''}*".casefold() if found else ""
