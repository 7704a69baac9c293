"""What a suite may add to the entry of any dataset: features, links and its two nouns."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from mdbench.core.component import SuitePath
from mdbench.core.nouns import DISEASE, MIRNA
from mdbench.core.parts import AXES, Axis


def _usual_spelling(noun: str) -> str:
    """The name rules go by the noun, so "mirna" must not switch them off."""
    usual = {"mirna": MIRNA, "microrna": MIRNA, "disease": DISEASE}
    return usual.get(noun.casefold().removesuffix("s"), noun)


def _as_axis(kind: object, info: ValidationInfo) -> object:
    """A side of the dataset may be called by its noun, as `drug`, or by its axis."""
    nouns = [noun.lower() for noun in (info.context or {}).get("nouns", ())]
    if not isinstance(kind, str) or kind.lower() in AXES or kind.lower() not in nouns:
        return kind
    if nouns[0] == nouns[1]:
        raise ValueError(f"both sides are '{kind}': say `mirna` for rows or `disease` for columns")
    return AXES[nouns.index(kind.lower())]


Word = Annotated[str, StringConstraints(pattern=r"^[^\W_]+([ -][^\W_]+)*$", max_length=40)]
Noun = Annotated[Word, AfterValidator(_usual_spelling)]
Kind = Annotated[Word, AfterValidator(str.lower), BeforeValidator(_as_axis)]


class _Options(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )


class NameFile(_Options):
    """A list of names, with what its file leaves in doubt."""

    path: SuitePath
    sheet: str | None = None
    """The sheet or variable, if the file has several lists."""
    column: int | str | None = None
    """The column of names: its heading, or its number from 1."""
    header: bool | None = None
    """Whether it starts with a heading."""
    encoding: str | None = None
    """The encoding of this file alone."""

    @classmethod
    def of(cls, given: Path | NameFile, encoding: str | None = None) -> NameFile:
        """A parameter that may be just a path. `encoding` is that of the entry which has it."""
        if isinstance(given, NameFile):
            return given.model_copy(update={"encoding": given.encoding or encoding})
        return cls.model_construct(path=Path(given), encoding=encoding)


class _SideFile(_Options):
    path: SuitePath
    independent: bool = False
    """Your word that it owes nothing to the associations. Without it, no model is given it."""
    sheet: str | None = None
    """The sheet or variable, if the file has several tables."""
    encoding: str | None = None
    """The encoding of its text files, such as gbk or cp1252."""
    in_order: bool = False
    """Take miRNAs or diseases without names to be in the order of the dataset's file."""


class FeatureFile(_SideFile):
    """A row of numbers for each miRNA, or for each disease."""

    of: Annotated[Axis, BeforeValidator(_as_axis)]
    names: SuitePath | NameFile | None = None
    """A list of the names of its rows, if the file has none."""


class LinkFile(_SideFile):
    """Links between two kinds of node, as a list of them or as a matrix."""

    between: tuple[Kind, Kind]
    """Each is `mirna`, `disease` or a kind of your own, such as `gene`."""
    columns: tuple[int | str, int | str] | None = None
    """A list's columns for those two, by heading or by number from 1."""
    weight: int | str | None = None
    """A list's column of weights, or `none`. A link with weight 0 is no link."""
    header: bool | None = None
    """Whether a list starts with a header."""
    names: dict[Kind, SuitePath | NameFile] = {}
    """By kind, the names of a matrix's rows or columns, or of a list's indices."""
    index_base: Literal[0, 1] | None = None
    """The index of the first name in each of those lists."""

    @model_validator(mode="after")
    def _is_side_data(self) -> Self:
        if set(self.between) == set(AXES):
            raise ValueError(
                "links between the dataset's two sides are associations, and could hold the "
                "answers. Make them part of the dataset, or test on them with `external`"
            )
        if strays := self.names.keys() - set(self.between):
            raise ValueError(f"`names` has '{min(strays)}', which is not in `between`")
        return self


class Additions(_Options):
    """The keys that the host takes from the entry of any dataset."""

    features: dict[str, FeatureFile] = {}
    """Side data by name, such as embeddings."""
    links: dict[str, LinkFile] = {}
    """Side data by name, such as the genes that each miRNA targets."""
    entities: tuple[Noun, Noun] | None = None
    """What the rows and the columns are, such as `[drug, disease]`."""

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        if both := self.features.keys() & self.links.keys():
            raise ValueError(f"'{min(both)}' is in both `features` and `links`. Rename one")
        return self
