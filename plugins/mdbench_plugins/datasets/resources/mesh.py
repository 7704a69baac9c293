"""MeSH: the heading for a disease name or identifier, and its places in the tree."""

from collections import defaultdict
from functools import cache

from mdbench import Data
from mdbench_plugins.datasets.resources.sources import read_lines, read_rows
from mdbench_plugins.names.disease import given_names, synonym_heading, word_key

RELEASE_2015 = "mesh/tree-numbers-2015.tsv"
RELEASE_2019 = "mesh/mtrees2019.txt"
FILES = (RELEASE_2015, RELEASE_2019)
DISEASE_BRANCHES = ("C", "F03")
FAULTY_LINE = "Cardiovascular Diseases;C04.692"
"""The pinned 2019 copy files heart disease under the neoplasms, where 2015 has a kind of tumour."""


class Mesh:
    """The 2019 tree. The 2015 release supplies identifiers, and the headings that 2019 lacks."""

    def __init__(self) -> None:
        rows = read_rows(RELEASE_2015)[1:]
        older = [row[1:] for row in rows]
        newer = [line.split(";") for line in read_lines(RELEASE_2019) if line != FAULTY_LINE]
        self.descriptors = {number: heading for heading, number in older + newer}
        """The heading at each tree number."""
        self.tree_numbers = {**_grouped(older), **_grouped(newer)}
        """The tree numbers of each heading."""
        self._exact = {identifier.casefold(): heading for identifier, heading, _ in rows}
        self._exact |= {heading.casefold(): heading for heading in self.tree_numbers}
        # Outside the disease branches word order matters, as in the names of chemicals.
        self._by_words = {
            word_key(heading): heading
            for heading, numbers in self.tree_numbers.items()
            if any(number.startswith(DISEASE_BRANCHES) for number in numbers)
        }

    def heading(self, name: str) -> str:
        """The heading for an identifier, a name in any word order or a listed synonym, or ""."""
        return (
            self._exact.get(name.strip().casefold().removeprefix("mesh:"))
            or self._by_words.get(word_key(name))
            or synonym_heading(name)
        )

    def headings(self, data: Data) -> list[str]:
        """The heading of each disease. One that the source itself gives comes first."""
        names = zip(given_names(data, "mesh"), data.diseases, strict=True)
        return [self.heading(given) or self.heading(own) for given, own in names]


@cache
def load_mesh() -> Mesh:
    return Mesh()


def _grouped(places: list[list[str]]) -> dict[str, list[str]]:
    numbers = defaultdict(list)
    for heading, number in places:
        numbers[heading].append(number)
    return numbers
