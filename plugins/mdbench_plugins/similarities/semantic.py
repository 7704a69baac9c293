from mdbench import Axis, Part, Similarity, Training


class Semantic(Similarity):
    """The semantic similarity of diseases that the dataset supplies."""

    name = "semantic"
    title = "Semantic similarity"
    axes = ("disease",)
    needs = ("semantic",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "semantic similarity"

    def compute(self, train: Training, axis: Axis) -> Part:
        return Part.of(train.side["semantic"])
