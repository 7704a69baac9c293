"""MeSH: the heading for a disease name or identifier, and its places in the tree."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from mdbench import Data
from mdbench.names import given_names, synonym_heading, word_key
from mdbench_plugins.datasets.resources.public_files import read_lines, read_rows

RELEASE_2015 = "mesh/tree-numbers-2015.tsv"
RELEASE_2019 = "mesh/mtrees2019.txt"
FILES_2024 = ("timely/diseases.tsv", "timely/disease-parents.tsv")
FILES = (RELEASE_2015, RELEASE_2019, *FILES_2024)
DISEASE_BRANCHES = ("C", "F03")
FAULTY_LINE = "Cardiovascular Diseases;C04.692"
"""The pinned 2019 copy files heart disease under the neoplasms, where 2015 has a kind of tumour."""


class Tree(ABC):
    """Headings, their places and their scope notes."""

    descriptors: dict[str, str]
    """The heading at each tree number."""
    tree_numbers: dict[str, list[str]]
    """The tree numbers of each heading."""
    scope_notes: dict[str, str]

    @abstractmethod
    def headings(self, data: Data) -> list[str]:
        """The heading of each disease, or ""."""


class Mesh2024(Tree):
    """The 2024 release as it is. The pinned copy has only branch C, the diseases."""

    def __init__(self) -> None:
        diseases, links = (read_rows(file)[1:] for file in FILES_2024)
        self.by_identifier = {identifier: heading for identifier, heading, _ in diseases}
        self.scope_notes = {heading: note.strip() for _, heading, note in diseases}
        self.descriptors = {}
        self.parents: dict[str, set[str]] = {identifier: set() for identifier in self.by_identifier}
        for child, parent, child_number, parent_number in links:
            self.descriptors[child_number] = self.by_identifier[child]
            self.descriptors[parent_number] = self.by_identifier[parent]
            self.parents[child].add(parent)
        self.tree_numbers = _grouped((name, number) for number, name in self.descriptors.items())

    def headings(self, data: Data) -> list[str]:
        return [name if name in self.tree_numbers else "" for name in data.diseases]


class Mesh(Tree):
    """The 2019 tree. The 2015 release supplies identifiers, and the headings that 2019 lacks.

    A `newer` release only adds: a name that has a heading without it keeps that and its places.
    """

    def __init__(self, newer: Mesh2024 | None) -> None:
        rows = read_rows(RELEASE_2015)[1:]
        older = [row[1:] for row in rows]
        main = [line.split(";") for line in read_lines(RELEASE_2019) if line != FAULTY_LINE]
        self.descriptors = {number: heading for heading, number in older + main}
        self.tree_numbers = {**_grouped(older), **_grouped(main)}
        self.scope_notes = {}
        self._exact = {identifier.casefold(): heading for identifier, heading, _ in rows}
        self._exact |= {heading.casefold(): heading for heading in self.tree_numbers}
        # Outside the disease branches word order matters, as in the names of chemicals.
        self._by_words = {
            word_key(heading): heading
            for heading, numbers in self.tree_numbers.items()
            if any(number.startswith(DISEASE_BRANCHES) for number in numbers)
        }
        if newer:
            self._add(newer)

    def heading(self, name: str) -> str:
        """The heading for an identifier, a name in any word order or a listed synonym, or ""."""
        return (
            self._exact.get(name.strip().casefold().removeprefix("mesh:"))
            or self._by_words.get(word_key(name))
            or synonym_heading(name)
        )

    def headings(self, data: Data) -> list[str]:
        """One that the source itself gives comes first."""
        names = zip(given_names(data, "mesh"), data.diseases, strict=True)
        return [self.heading(given) or self.heading(own) for given, own in names]

    def _add(self, newer: Mesh2024) -> None:
        headings = {}
        for identifier, name in newer.by_identifier.items():
            by_name, by_identifier = self.heading(name), self.heading(identifier)
            headings[identifier] = heading = by_name or by_identifier or name
            self._exact.setdefault(identifier.casefold(), heading)
            if not by_name:
                self._by_words[word_key(name)] = heading
            for each in filter(None, (heading, by_identifier)):
                self.scope_notes.setdefault(each, newer.scope_notes[name])
        self.scope_notes |= newer.scope_notes

        def places(identifier: str) -> list[str]:
            # Whole branches were renumbered after 2019, so a heading goes below its parents.
            heading = headings[identifier]
            if heading not in self.tree_numbers:
                above = {place for parent in newer.parents[identifier] for place in places(parent)}
                own = sorted(f"{place}.{identifier}" for place in above) or [identifier]
                self.tree_numbers[heading] = own
                self.descriptors |= dict.fromkeys(own, heading)
            return self.tree_numbers[heading]

        for identifier in headings:
            places(identifier)


@cache
def load_mesh() -> Mesh:
    return Mesh(load_mesh_2024())


@cache
def load_mesh_2019() -> Mesh:
    return Mesh(None)


@cache
def load_mesh_2024() -> Mesh2024:
    return Mesh2024()


def _grouped(places: Iterable[Sequence[str]]) -> dict[str, list[str]]:
    numbers = defaultdict(list)
    for heading, number in places:
        numbers[heading].append(number)
    return dict(numbers)
