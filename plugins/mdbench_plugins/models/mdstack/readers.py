"""How each kind of side data becomes traits (vectors) and similarities (square matrices)."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized

import numpy as np

from mdbench import Array, Axis, Floats
from mdbench_plugins.models.mdstack.graphs import cosine, token_cosine

Reading = Iterator[tuple[str, Array]]

_MIRNA_NAME = re.compile(r"(mir|let)-?([0-9]{1,6})([a-z]?)")
_TUMOUR = re.compile(r"neoplas|cancer|tumou?r|oma\b|leuka?emia")
_ERAS = (35, 230, 400, 500, 700, 1000)


def _items(texts: Array) -> list[list[str]]:
    return [[item for item in str(text).split(";") if item] for text in texts]


def _pieces(texts: Sequence[str], length: int) -> list[str]:
    return [text[at : at + length] for text in texts for at in range(len(text) - length + 1)]


def _log_sizes(collections: Sequence[Sized]) -> Floats:
    return np.log1p([len(each) for each in collections])


def _mirna_names(names: Array) -> Reading:
    """miRNAs are numbered as they are found, so a low number has been studied for longer."""
    found = [_MIRNA_NAME.search(name.lower()) for name in names]
    numbers = np.array([int(match[2]) if match else 0 for match in found], dtype=np.float32)
    yield "number", np.log1p(numbers)
    for era in _ERAS:
        yield f"after-{era}", np.tanh(8 * np.log((1 + numbers) / era))
    yield "lettered", np.array([bool(match and match[3]) for match in found])
    yield "stem", token_cosine([[match[1] + match[2]] if match else [] for match in found])
    yield "era", np.outer(numbers > 0, numbers > 0) / (1 + np.abs(numbers[:, None] - numbers) / 10)


def _disease_names(names: Array) -> Reading:
    # Digits are left out: in a name such as "disease 17" they give a place in the file.
    words = [[f" {word} " for word in re.findall(r"[^\W\d]+", name.lower())] for name in names]
    yield "words", _log_sizes(words)
    yield "tumour", np.array([bool(_TUMOUR.search(name.lower())) for name in names])
    yield "spelling", token_cosine([_pieces(each, 4) for each in words]) ** 2


def _labels(labels: Array) -> Reading:
    yield "shared", token_cosine(_items(labels))


def _sequences(texts: Array) -> Reading:
    matures = _items(texts)
    yield "matures", _log_sizes(matures)
    yield "seed", token_cosine([[mature[1:8] for mature in each] for each in matures])
    yield "pieces", token_cosine([_pieces(each, 5) for each in matures]) ** 2


def _targets(texts: Array) -> Reading:
    genes = _items(texts)
    yield "count", _log_sizes(genes)
    yield "shared", token_cosine(genes)


def _expression(levels: Array) -> Reading:
    measured = np.isfinite(levels)
    counts = np.maximum(measured.sum(axis=1), 1)
    means = levels.sum(axis=1, where=measured) / counts
    deviations = np.where(measured, levels - means[:, None], 0).astype(np.float32)
    yield "measured", np.sign(measured.sum(axis=1))
    yield "mean", means
    yield "spread", np.sqrt((deviations**2).sum(axis=1) / counts)
    yield "correlation", np.maximum(cosine(deviations), 0) ** 3


def _mesh(texts: Array) -> Reading:
    places = [[number.split(".") for number in numbers] for numbers in _items(texts)]
    ancestors = [
        {".".join(place[: depth + 1]) for place in each for depth in range(len(place))}
        for each in places
    ]
    yield "places", _log_sizes(places)
    yield "depth", np.array([min(map(len, each), default=0) for each in places])
    yield "neoplasm", np.array(["C04" in each for each in ancestors])
    yield "neoplasm-by-site", np.array(["C04.588" in each for each in ancestors])
    yield "ancestors", token_cosine(ancestors) ** 2
    parents = _parents(_items(texts))
    yield "branches", np.log1p(parents.sum(axis=0))
    yield "parents", parents
    yield "children", parents.T


def _parents(numbers: list[list[str]]) -> Floats:
    """1 where the column's disease lies directly above the row's."""
    holders = defaultdict(list)
    for disease, own in enumerate(numbers):
        for number in own:
            holders[number].append(disease)
    parents = np.zeros((len(numbers), len(numbers)), dtype=np.float32)
    for disease, own in enumerate(numbers):
        for number in own:
            parents[disease, holders.get(number.rpartition(".")[0], [])] = 1
    return parents


def _scope_notes(texts: Array) -> Reading:
    words = [re.findall(r"[^\W\d]{3,}", str(text).lower()) for text in texts]
    yield "words", _log_sizes(words)
    yield "wording", token_cosine(words)


def _similarity(values: Array) -> Reading:
    yield "similar", np.fmax(values, 0, dtype=np.float32) ** 2


READERS: Mapping[Axis, Mapping[str, Callable[[Array], Reading]]] = {
    "mirna": {
        "mirna-names": _mirna_names,
        "family": _labels,
        "cluster": _labels,
        "sequence": _sequences,
        "targets": _targets,
        "expression": _expression,
        "mirna-similarity": _similarity,
    },
    "disease": {
        "disease-names": _disease_names,
        "disease-text": _scope_notes,
        "mesh": _mesh,
        "semantic": _similarity,
        "disease-similarity": _similarity,
    },
}
