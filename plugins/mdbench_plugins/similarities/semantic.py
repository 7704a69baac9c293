from mdbench import Axis, Part, Similarity, Training


class Semantic(Similarity):
    """The semantic similarity of diseases that the dataset supplies."""

    name = "semantic"
    axes = ("disease",)
    needs = ("semantic",)
    uses_pairs = False

    def compute(self, train: Training, axis: Axis) -> Part:
        return Part.of(train.side["semantic"])
