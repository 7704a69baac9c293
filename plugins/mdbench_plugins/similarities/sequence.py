import numpy as np

from mdbench import Axis, Part, Similarity, Training


class MatureSequence(Similarity):
    """1 - edit distance / longer length, for the closest mature sequences of two miRNAs."""

    name = "sequence"
    title = "Sequence similarity"
    axes = ("mirna",)
    needs = ("sequence",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "sequence similarity"

    def compute(self, train: Training, axis: Axis) -> Part:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        listed = [_mature_forms(text) for text in train.side["sequence"].tolist()]
        sequences = sorted({each for own in listed for each in own})
        identities = cdist(
            sequences, sequences, scorer=Levenshtein.normalized_similarity, dtype=np.float64
        )
        position = {sequence: index for index, sequence in enumerate(sequences)}
        members = np.array([position[each] for own in listed for each in own])
        starts = np.cumsum([0, *map(len, listed[:-1])])
        mirna_by_sequence = np.maximum.reduceat(identities[members], starts)
        best = np.maximum.reduceat(mirna_by_sequence.T[members], starts).T
        known = np.array([any(own) for own in listed])
        defined = known[:, None] & known
        return Part(np.where(defined, best, 0.0), defined)


def _mature_forms(text: str) -> list[str]:
    """A miRNA with none gets one empty sequence, so that it keeps a row."""
    return [each for each in text.split(";") if each] or [""]
