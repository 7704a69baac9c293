"""Standard names: miRBase's for miRNAs and MeSH headings for diseases."""

from mdbench import Data, NameNote
from mdbench.names import mirna_stem, parse_mirna, regrouped, word_key
from mdbench_plugins.datasets.resources import mesh, mirbase
from mdbench_plugins.datasets.resources.public_files import sources
from mdbench_plugins.names.rename import commonest_names, rename, with_notes

NAME_FILES = sources(*mesh.FILES, mirbase.ALIASES)
"""What normalising reads. A dataset that normalises lists these in its `files`."""


def normalise(data: Data, stems: bool = True) -> Data:
    """`data` under standard names. One that has none stays, and is noted as unmatched.

    With `stems`, the arms and loci of a miRNA merge, as in HMDD v2.0.
    """
    mirnas = [standard_mirna(name, stems) for name in data.mirnas]
    data = rename(data, mirnas, standard_diseases(data))
    unknown = (name for name in data.mirnas if mirna_stem(name) not in mirbase.current_stems())
    data = with_notes(data, (NameNote("mirna", "unmatched", n, "not in miRBase") for n in unknown))
    return note_unmatched_diseases(data)


def group_by_standard_names(data: Data) -> Data:
    """`data` under its own names, grouped where their standard names are the same."""
    mirnas = [standard_mirna(name, stems=False) for name in data.mirnas]
    return regrouped(data, mirnas, standard_diseases(data))


def standard_mirna(name: str, stems: bool = True) -> str:
    """The name in one spelling, with a former stem replaced by miRBase's current one."""
    parts = parse_mirna(name)
    stem = mirbase.current_stems().get(parts.stem, parts.stem)
    return stem if stems else str(parts._replace(stem=stem))


def standard_diseases(data: Data) -> list[str]:
    """The MeSH heading of each disease, or else the commonest spelling of its name."""
    headings = mesh.load_mesh().headings(data)
    names = zip(headings, commonest_names(data, "disease", word_key), strict=True)
    return [heading or spelling for heading, spelling in names]


def note_unmatched_diseases(data: Data) -> Data:
    names = zip(data.diseases, mesh.load_mesh().headings(data), strict=True)
    unmatched = (name for name, heading in names if not heading)
    return with_notes(data, (NameNote("disease", "unmatched", n, "not in MeSH") for n in unmatched))
