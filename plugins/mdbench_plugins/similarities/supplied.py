from mdbench import Axis, Part, Similarity, Skip, Training


class Supplied(Similarity):
    """A similarity that comes with the dataset and owes nothing to its pairs, such as Yamanishi's.

    It is averaged with its transpose, since some are not quite symmetric.
    """

    name = "supplied"
    wants = ("mirna-similarity", "disease-similarity")
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "the dataset's own similarity"

    def compute(self, train: Training, axis: Axis) -> Part:
        values = train.side.get(f"{axis}-similarity")
        if values is None:
            raise Skip(f"similarity supplied needs {axis}-similarity, which the dataset lacks")
        return Part.of((values + values.T) / 2)
