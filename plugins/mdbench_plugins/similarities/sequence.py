import numpy as np

from mdbench import Array, Axis, Floats, InputError, Ints, Part, Similarity, Training

MAX_LENGTH = 64
"""A sequence has to fit the bits of one integer. Mature miRNAs have about 22 bases."""
_PAIRS_AT_ONCE = 2**15


class MatureSequence(Similarity):
    """1 - edit distance / longer length, for the closest mature sequences of two miRNAs."""

    name = "sequence"
    axes = ("mirna",)
    needs = ("sequence",)
    uses_pairs = False

    def compute(self, train: Training, axis: Axis) -> Part:
        listed = [_mature_forms(text) for text in train.side["sequence"].tolist()]
        sequences = sorted({each for own in listed for each in own}, key=lambda s: (len(s), s))
        if len(sequences[-1]) > MAX_LENGTH:
            raise InputError(
                f"The similarity 'sequence' takes up to {MAX_LENGTH} bases, but one sequence has "
                f"{len(sequences[-1]):,}. Supply mature sequences."
            )
        position = {sequence: index for index, sequence in enumerate(sequences)}
        members = np.array([position[each] for own in listed for each in own])
        starts = np.cumsum([0, *map(len, listed[:-1])])
        mirna_by_sequence = np.maximum.reduceat(_identities(sequences)[members], starts)
        best = np.maximum.reduceat(mirna_by_sequence.T[members], starts).T
        known = np.array([any(own) for own in listed])
        defined = known[:, None] & known
        return Part(np.where(defined, best, 0.0), defined)


def _mature_forms(text: str) -> list[str]:
    """A miRNA with none gets one empty sequence, so that it keeps a row."""
    return [each for each in text.split(";") if each] or [""]


def _identities(sequences: list[str]) -> Floats:
    """1 - edit distance / longer length for every two sequences, which are sorted by length."""
    lengths = np.array([len(sequence) for sequence in sequences])
    letters, places = _encoded(sequences)
    # Each sequence meets those at least as long, in blocks of one length that fit the CPU's cache.
    distances = np.zeros((len(sequences),) * 2, dtype=np.int8)
    step = max(1, _PAIRS_AT_ONCE // len(sequences))
    for length in np.unique(lengths):
        first, last = np.searchsorted(lengths, [length, length + 1])
        for start in range(first, last, step):
            block = slice(start, min(start + step, last))
            distances[block, start:] = _edit_distances(letters[block, :length], places[:, start:])
    longer = np.maximum.outer(lengths, lengths.clip(min=1))
    identities: Floats = 1 - np.maximum(distances, distances.T) / longer
    return identities


def _encoded(sequences: list[str]) -> tuple[Ints, Array]:
    """Each sequence as a row of letter numbers, and the `places` that `_edit_distances` takes."""
    # NumPy stores text as 32-bit code points, padded with zeros.
    points = np.array(sequences).view(np.uint32).reshape(len(sequences), -1)
    alphabet, letters = np.unique(points, return_inverse=True)
    word = "uint32" if points.shape[1] <= 32 else "uint64"
    bits = (points > 0).astype(word) << np.arange(points.shape[1]).astype(word)
    places = np.array([(bits * (points == each)).sum(axis=1, dtype=word) for each in alphabet])
    return letters, places


def _edit_distances(texts: Ints, places: Array) -> Ints:
    """Levenshtein distances, texts x patterns, by the bit-vector method of Myers (1999).

    Bit i of `places[letter, pattern]` says that the pattern has that letter at place i. A column
    of the usual table is held as two words, which mark where it rises and where it falls.
    """
    used = np.bitwise_or.reduce(places)
    rises = np.tile(used, (len(texts), 1))
    falls = np.zeros_like(rises)
    for letters in texts.T:
        matches = places[letters] | falls
        level = (((matches & rises) + rises) ^ rises) | matches
        rises_across = ((falls | ~(level | rises)) << 1) | 1
        falls_across = (level & rises) << 1
        rises, falls = falls_across | ~(level | rises_across), level & rises_across
    up, down = (np.bitwise_count(steps & used).astype(np.int8) for steps in (rises, falls))
    distances: Ints = texts.shape[1] + (up - down)
    return distances
