"""A map of the diseases as a model sees them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

import mdbench
from mdbench import Array, Data, Fitted, Floats, InputError, Ints, Skip
from mdbench.drawing import draw, method_styles, wrap
from mdbench_plugins.analyses.followup.study import ModelStudy
from mdbench_plugins.analyses.followup.study_page import study_files

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

NEOPLASMS = "C04"
NEIGHBOURS = 5
SHUFFLES = 999
CATEGORIES_DRAWN = 7
LABEL_HEIGHT = 0.065
MAX_DISEASES = 5000
_FROM_MESH = {"similarities", "semantic", "mesh"}


class Tsne(ModelStudy):
    """t-SNE of the disease factors, coloured by MeSH category.

    Such pictures can show clusters that are not there, so the factors are also tested: do a
    disease's nearest neighbours share its category more often than shuffled categories would?
    """

    name = "tsne"

    vectors: Literal["factors", "scores"] | None = None
    """The model's disease factors, or each disease's column of scores, which any model has. The
    default is the factors if the model keeps them."""
    diseases: tuple[str, ...] = Field((), max_length=12)
    """Diseases to name in the picture."""
    perplexity: float = Field(30, gt=0)
    """Roughly how many neighbours t-SNE keeps close. At most a third of the diseases is used."""

    def check(self) -> None:
        self._named(mdbench.load(self.dataset))
        try:
            mdbench.training_view(self.dataset, self.model, similarity=self.similarity)
        except Skip as reason:
            raise InputError(f"t-SNE: {reason}. Choose another model.") from None

    def run(self, seed: int) -> Mapping[str, bytes]:
        import pandas as pd
        from sklearn.manifold import TSNE
        from sklearn.preprocessing import normalize

        data, place = mdbench.load(self.dataset), self.dataset.default_label
        named = self._named(data)
        fitted = mdbench.fit(self.dataset, self.model, similarity=self.similarity, seed=seed)
        kind = self.vectors or ("factors" if "disease" in fitted.factors else "scores")
        # A vector's length mostly tells how much a disease has been studied.
        vectors = normalize(self._vectors(fitted, kind).astype(float))
        perplexity = min(self.perplexity, (len(vectors) - 1) / 3)
        embedding = TSNE(perplexity=perplexity, init="random", random_state=seed)
        points = embedding.fit_transform(vectors)
        categories = self._categories(data)
        names = np.array([name.strip() for name in data.diseases])
        nearest = nearest_neighbours(vectors)
        table = pd.DataFrame({"disease": names, "category": categories}).assign(
            pairs=data.known.sum(axis=0),
            x=points[:, 0].astype(float).round(2),
            y=points[:, 1].astype(float).round(2),
            nearest=names[nearest[:, 0]],
        )
        agreement = category_agreement(vectors, categories, np.random.default_rng(seed))
        notes = [
            "A tumour counts under Neoplasms; another disease under its commonest MeSH branch."
        ]
        needs, wants = self.model.inputs()
        if _FROM_MESH & {*needs, *wants}:
            notes.append("This model's inputs may come from MeSH, so some agreement is built in.")
        others = {"agreement": pd.DataFrame([agreement])}
        if named:
            near = [(names[i], name) for i in named for name in names[nearest[i]]]
            others["neighbours"] = pd.DataFrame(near, columns=["disease", "neighbour"])
        return study_files(
            "tsne",
            f"Map of the disease {kind} of {self.model.default_label} on {place}",
            purpose="Which diseases the model treats alike, and whether those belong to the same "
            "MeSH category.",
            findings=[
                _finding(agreement),
                *(f"Nearest to {names[i]}: {'; '.join(names[nearest[i]])}." for i in named),
            ],
            figure=draw("tsne", partial(_paint, table, named), (6.5, 5.8)),
            caption="t-SNE of vectors scaled to unit length. Only nearness has meaning, not the "
            "axes or the gaps between groups.",
            table=table,
            columns="Pairs counts a disease's known miRNAs, and x and y are its place on the map.",
            notes=notes,
            other_tables=others,
        )

    def _named(self, data: Data) -> list[int]:
        place = self.dataset.default_label
        if not NEIGHBOURS < len(data.diseases) <= MAX_DISEASES:
            raise InputError(
                f"t-SNE takes {NEIGHBOURS + 1} to {MAX_DISEASES:,} diseases, and {place} has "
                f"{len(data.diseases):,}. Choose another dataset."
            )
        return [mdbench.find_name(name, data.diseases, "disease", place) for name in self.diseases]

    def _vectors(self, fitted: Fitted, kind: str) -> Array:
        if kind == "scores":
            # A model may leave its training pairs unscored. They count as the mean.
            scores = np.ma.masked_invalid(fitted.matrix.astype(float).T)
            return np.asarray((scores - scores.mean(axis=1, keepdims=True)).filled(0))
        if "disease" in fitted.factors:
            return fitted.factors["disease"]
        raise InputError(
            f"t-SNE: model '{self.model.name}' has no disease factors. Set `vectors: scores`."
        )

    def _categories(self, data: Data) -> Array:
        side = self.dataset.side_data()
        if "mesh" not in side:
            return np.full(len(data.diseases), "")
        headings = dict(side["mesh-terms"].read(data).tolist()) if "mesh-terms" in side else {}
        branches = map(_branch, side["mesh"].read(data).tolist())
        return np.array([headings.get(branch, branch) for branch in branches])


def nearest_neighbours(vectors: Floats) -> Ints:
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, -np.inf)
    return np.argsort(-likeness, axis=1, kind="stable")[:, :NEIGHBOURS]


def category_agreement(
    vectors: Floats, categories: Array, rng: np.random.Generator
) -> dict[str, float]:
    """The share of neighbours in a disease's own category, its mean under shuffling, and p."""
    placed = categories != ""
    if placed.sum() <= NEIGHBOURS:
        return {"diseases": int(placed.sum()), "agreement": np.nan, "chance": np.nan, "p": np.nan}
    nearest = nearest_neighbours(vectors[placed])
    codes = np.unique(categories[placed], return_inverse=True)[1]
    labellings = (codes, *(rng.permutation(codes) for _ in range(SHUFFLES)))
    shares = np.array([(each[nearest] == each[:, None]).mean() for each in labellings])
    return {
        "diseases": len(codes),
        "agreement": shares[0],
        "chance": shares[1:].mean(),
        "p": (shares >= shares[0]).mean(),
    }


def _branch(tree_numbers: str) -> str:
    branches = Counter(sorted(number.split(".")[0] for number in tree_numbers.split(";")))
    return NEOPLASMS if NEOPLASMS in branches else branches.most_common(1)[0][0]


def _finding(agreement: Mapping[str, float]) -> str:
    if np.isnan(agreement["p"]):
        return "Too few diseases have a MeSH category for a test."
    return (
        f"Among the {agreement['diseases']} diseases with a category, {agreement['agreement']:.0%} "
        f"of a disease's {NEIGHBOURS} nearest neighbours share it, against "
        f"{agreement['chance']:.0%} by chance (p = {agreement['p']:.3f}, {SHUFFLES} shuffles)."
    )


def _paint(table: pd.DataFrame, named: Sequence[int], figure: Figure) -> None:
    axes = figure.subplots()
    axes.axis("off")
    sizes = Counter(filter(None, table["category"]))
    largest = [name for name, _ in sizes.most_common(CATEGORIES_DRAWN)]
    rest = table[~table["category"].isin(largest)]
    axes.plot(rest["x"], rest["y"], ".", color="#bbbbbb", label=f"other or none ({len(rest)})")
    styles = method_styles(largest)
    for name in largest:
        rows, style = table[table["category"] == name], styles[name]
        label = f"{wrap(name, 42, 1)} ({len(rows)})"
        axes.plot(rows["x"], rows["y"], style.marker, color=style.colour, label=label)
    # Names stand in a column at the side, where they cannot cover points or each other.
    marked = table.iloc[list(named)].sort_values("y")
    bottom, top = axes.get_ylim()
    height = -1.0
    for place, (name, x, y) in enumerate(marked[["disease", "x", "y"]].to_numpy()):
        ceiling = 1 - LABEL_HEIGHT * (len(marked) - 1 - place)
        height = min(max((y - bottom) / (top - bottom), height + LABEL_HEIGHT), ceiling)
        axes.annotate(
            wrap(name, 20),
            (x, y),
            (1.02, height),
            textcoords="axes fraction",
            va="center",
            arrowprops={"arrowstyle": "-", "linewidth": 0.5, "relpos": (0, 0.5), "shrinkB": 0},
        )
    figure.legend(loc="outside lower center", ncols=2, fontsize=7)
