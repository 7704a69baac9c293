"""One fit on the pairs that are not hidden. The latest are kept, since analyses share them."""

from mdbench.core.arrays import Floats, Ints, digest, read_only
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model, checked_scores
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.host.fingerprint import Fingerprints, file_digest
from mdbench.runner.view import training_view

KEPT_FITS = 6
_latest: dict[str, Floats] = {}


def fit(dataset: Dataset, model: Model, pairs: Ints, recipe: str, seed: int) -> Floats:
    fingerprints = Fingerprints()
    side_files = {file: None for side in dataset.side_data().values() for file in side.files}
    key = digest(
        [fingerprints.component(dataset), fingerprints.component(model), recipe, seed],
        [file_digest(file) for file in side_files],
        pairs,
    )
    if key not in _latest:
        _latest[key] = read_only(_score(dataset, model, pairs, recipe, seed))
        if len(_latest) > KEPT_FITS:
            del _latest[next(iter(_latest))]
    return _latest[key]


def _score(dataset: Dataset, model: Model, pairs: Ints, recipe: str, seed: int) -> Floats:
    try:
        train = training_view(dataset, model, pairs, recipe, seed)
        return checked_scores(model.score(train), train.shape)
    except Skip as reason:
        raise InputError(
            f"Model '{model.name}' cannot be used here: {str(reason).rstrip('.')}. "
            "Choose another model."
        ) from None
    except MdbenchError:
        raise
    except Exception as error:
        raise MdbenchError(f"Model '{model.name}' failed: {error!r}") from error
