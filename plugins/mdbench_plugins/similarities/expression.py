import numpy as np

from mdbench import Axis, Part, Similarity, Training


class Expression(Similarity):
    """The absolute Pearson correlation of two miRNAs' expression across samples.

    It is undefined for a miRNA whose expression is constant or has a gap.
    """

    name = "expression"
    title = "Expression similarity"
    axes = ("mirna",)
    needs = ("expression",)
    uses_pairs = False

    def methods_phrase(self) -> str:
        return "correlation of expression"

    def compute(self, train: Training, axis: Axis) -> Part:
        levels = train.side["expression"]
        varies = np.ptp(levels, axis=1) > 0
        centred = levels[varies] - levels[varies].mean(axis=1, keepdims=True)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
        values = np.zeros((len(levels), len(levels)))
        values[np.ix_(varies, varies)] = np.abs(centred @ centred.T).clip(max=1)
        return Part(values, varies[:, None] & varies)
