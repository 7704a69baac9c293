import numpy as np

from mdbench import Axis, InputError, Part, Similarity, Training


class Features(Similarity):
    """The cosine of a dataset's `features`, such as embeddings, or of its `links`.

    A negative cosine counts as 0. It is undefined for an entity that has no features.
    """

    name = "features"
    title = "Cosine of features"
    uses_pairs = False

    of: str
    """Their name in the dataset's entry."""

    @property
    def default_label(self) -> str:
        return self.of

    def methods_phrase(self) -> str:
        return f"the cosine of the features {self.of}"

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (self.of,), ()

    def compute(self, train: Training, axis: Axis) -> Part:
        from sklearn.metrics.pairwise import cosine_similarity

        values, axes = train.side[self.of], train.axes_of(self.of)
        if axis not in axes or values.ndim != 2 or values.dtype.kind not in "fiub":
            raise InputError(
                f"'{self.of}' has no row of numbers for each {axis}. Move the similarity "
                "`features` to the other side of the recipe."
            )
        rows = values if axes[0] == axis else values.T
        rows = np.nan_to_num(rows.astype(np.float64)) if isinstance(rows, np.ndarray) else rows
        cosine = np.clip(cosine_similarity(rows), 0, 1)
        has_features = cosine.diagonal() > 0
        return Part(cosine, np.outer(has_features, has_features))
