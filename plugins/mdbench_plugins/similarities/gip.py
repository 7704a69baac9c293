import numpy as np

from mdbench import Axis, Part, Similarity, Training
from mdbench_plugins.numerics.kernels import gaussian_kernel


class Gip(Similarity):
    """The Gaussian interaction profile kernel of the training pairs.

    K[i, k] = exp(-|A[i] - A[k]|^2 / b), where b is the mean number of pairs in a profile.
    """

    name = "gip"
    title = "GIP kernel"
    citation = """@article{vanlaarhoven2011gip,
  author = {van Laarhoven, Twan and Nabuurs, Sander B. and Marchiori, Elena},
  title = {Gaussian interaction profile kernels for predicting drug-target interaction},
  journal = {Bioinformatics}, volume = {27}, pages = {3036--3043}, year = {2011}
}"""

    def methods_phrase(self) -> str:
        return "the Gaussian interaction profile kernel"

    def compute(self, train: Training, axis: Axis) -> Part:
        kernel = gaussian_kernel(train.profiles(axis))
        return Part(kernel, np.ones(kernel.shape, dtype=bool))
