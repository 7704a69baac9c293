"""MKGAT: graph attention, multiple kernels and dual Laplacian least squares."""

from pydantic import Field, PositiveInt

from mdbench import Training, networks


class Mkgat(networks.NetworkModel):
    """Kernels of graph attention embeddings, combined in Laplacian-regularised least squares.

    On each side, R is a weighted sum of the similarity and of a kernel for each layer. It gives a
    normalised kernel J and a Laplacian L. With F = (Jm Um + (Jd Ud)') / 2, the loss is
    |A - F|^2 + lm tr(Um' Lm Um) + ld tr(Ud' Ld Ud). An epoch solves for Um and Ud, and takes one
    step on the rest. The defaults are those of the authors' program.
    """

    name = "mkgat"
    title = "MKGAT"
    new_disease = True
    new_mirna = True
    citation = """@article{wang2022mkgat,
  author = {Wang and Chen},
  title = {Predicting {miRNA}-disease associations based on graph attention networks and dual
    {Laplacian} regularized least squares},
  journal = {Briefings in Bioinformatics}, volume = {23}, pages = {bbac292}, year = {2022}
}"""

    epochs: int = Field(10, ge=1)
    """The solves have not converged after ten, so their number is part of the method."""
    widths: tuple[PositiveInt, ...] = Field((128, 64, 32), min_length=1)
    """Of the attention layers."""
    gamma: float = Field(2**-5, gt=0)
    """The kernels' bandwidth, over the mean squared length of an embedding."""
    mirna_penalty: float = Field(2**-3, gt=0)
    """lm."""
    disease_penalty: float = Field(2**-3.7, gt=0)
    """ld."""
    exact_solves: bool = False
    """The authors' solves minimise the loss with a quarter of lm and ld. True is the repair."""
    random_start: bool = True
    """The authors' Um and Ud start as noise, which ten epochs do not remove. False, a start at 0,
    is the repair."""
    zero_fill: bool = False
    """Overwrite a similarity's real zeros with the training kernel, as the authors' files do."""

    def network(self, train: Training) -> networks.Network:
        from mdbench_plugins.models.mkgat.network import MkgatNetwork

        return MkgatNetwork(
            train,
            widths=self.widths,
            gamma=self.gamma,
            penalties=(self.mirna_penalty, self.disease_penalty),
            exact_solves=self.exact_solves,
            random_start=self.random_start,
            zero_fill=self.zero_fill,
        )
