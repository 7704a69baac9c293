"""What a dataset's rows and columns are called in print."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mdbench.core.parts import Axis

MIRNA, DISEASE = "miRNA", "disease"
# Quoted text is a user's name or one of our keys, and so is a word with a hyphen or underscore.
_WORD = re.compile(
    r"(?<!\w)'[^'\n]*'(?!\w)|`[^`]*`"
    r"|(?<![\w/.-])(?P<article>[Aa] )?(?P<word>miRNA|[Dd]isease)(?P<plural>s)?(?![\w/-]|\.\w)"
)


class Nouns(NamedTuple):
    """The words for one row and for one column."""

    mirna: str = MIRNA
    disease: str = DISEASE

    def of(self, axis: Axis) -> str:
        return self.mirna if axis == "mirna" else self.disease

    def worded(self, text: str) -> str:
        """A sentence about miRNAs and diseases, with these nouns in their place."""
        return text if self == Nouns() else _WORD.sub(self._replaced, text)

    def _replaced(self, found: re.Match[str]) -> str:
        if not found["word"]:
            return found[0]
        noun = self.mirna if found["word"] == MIRNA else self.disease
        article = found["article"] or ""
        if article and noun[0].lower() in "aeiou":
            article = article.replace(" ", "n ")
        if found["word"][0] == "D":
            noun = noun[0].upper() + noun[1:]
        return article + (plural(noun) if found["plural"] else noun)


def shared_nouns(several: Iterable[Nouns]) -> Nouns:
    """For text about several datasets. Where they differ, it speaks of rows and columns."""
    rows, columns = zip(*(list(several) or [Nouns()]), strict=True)
    return Nouns(
        rows[0] if len(set(rows)) == 1 else "row",
        columns[0] if len(set(columns)) == 1 else "column",
    )


def plural(noun: str) -> str:
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"
