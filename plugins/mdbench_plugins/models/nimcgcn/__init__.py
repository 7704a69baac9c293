"""NIMCGCN: neural inductive matrix completion with graph convolutions."""

from pydantic import Field, PositiveInt

from mdbench import Training, networks


class Nimcgcn(networks.NetworkModel):
    """Graph convolutions over each side's similarities, whose embeddings complete the matrix.

    On each side, fixed noise X0 passes through two layers of relu(N(S) X W + c) and three dense
    layers, giving Z. F = Zm Zd' is fitted to A by a weighted sum of squares. The defaults are those
    of the authors' program.
    """

    name = "nimcgcn"
    title = "NIMCGCN"
    new_disease = True
    citation = """@article{li2020nimcgcn,
  author = {Li and Zhang and Liu and Ning and Zhang and Zhou},
  title = {Neural inductive matrix completion with graph convolutional networks for {miRNA}-disease
    association prediction},
  journal = {Bioinformatics}, volume = {36}, pages = {2538--2546}, year = {2020},
  doi = {10.1093/bioinformatics/btz965}
}"""

    epochs: int = Field(300, ge=1)
    """Steps on the whole graph."""
    width: int = Field(256, ge=1)
    """Of the noise and of the graph layers."""
    dense_widths: tuple[PositiveInt, ...] = Field((256, 128, 64), min_length=1)
    """Of the dense layers. The last is the rank of F."""
    unknown_weight: float = Field(0.2, gt=0, lt=1)
    """The weight of an unknown pair's error. A known pair's is 1 less this."""
    last_relu: bool = True
    """The authors' last layer has a ReLU, so pairs can tie at 0. False is the repair."""

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.nimcgcn.network import NimcgcnNetwork

        return NimcgcnNetwork(
            train,
            widths=(self.width, *self.dense_widths),
            unknown_weight=self.unknown_weight,
            last_relu=self.last_relu,
        )
