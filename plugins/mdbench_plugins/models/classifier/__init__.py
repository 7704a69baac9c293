"""Any scikit-learn classifier as a model."""

import inspect
import pkgutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, JsonValue, model_validator

from mdbench import Fitted, Floats, Skip, Training, joined
from mdbench_plugins.models.classifier.pair_features import Feature, pair_features
from mdbench_plugins.models.wrapped import Wrapped

_PAIRS_AT_ONCE = 8192


class Classifier(Wrapped):
    """A scikit-learn classifier, trained on features of known pairs and of sampled unknown ones.

    Features, their scaling and the negatives all come from the training view.
    """

    name = "classifier"
    new_disease = True
    new_mirna = True

    estimator: str = "sklearn.linear_model.LogisticRegression"
    """The import path of a class that follows scikit-learn's classifier interface."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """Its constructor's arguments. `random_state` comes from the split's seed unless given."""
    features: tuple[Feature, ...] = ("degree", "neighbours")
    """`degree`: log counts of the two entities' other pairs. `neighbours`: the similarity-weighted
    vote of each side. `spectral`: leading eigenvectors of the similarities. `similarity`: their
    whole rows, as many papers use."""
    side: tuple[str, ...] = ()
    """Side data to add to those, such as the dataset's `features` and `links`."""
    components: int = Field(16, ge=1)
    """Eigenvectors a side, for `spectral`, and singular vectors for each of the links."""
    negative_ratio: float = Field(1, gt=0)
    """Unknown pairs drawn as negatives for each training pair."""
    standardise: bool = True
    """Whether to scale each feature to mean 0 and variance 1 over the training examples."""
    scores: Literal["margins", "probabilities"] = "margins"
    """Margins, where the estimator has them, do not tie. A stated threshold needs probabilities."""

    def methods_phrase(self) -> str:
        features = joined([*self.features, *self.side])
        return f"the classifier {self.estimator} on the features {features}"

    @model_validator(mode="after")
    def _check_estimator(self) -> Self:
        if not (self.features or self.side):
            raise ValueError("give `features`, `side` or both")
        self._new_estimator(seed=0)
        return self

    @property
    def probabilities(self) -> bool:  # type: ignore[override]
        return self.scores == "probabilities"

    def method_identity(self) -> object:
        return self.estimator

    def files(self) -> Sequence[Path]:
        """The source of an estimator of the user's own, so that an edit is not reused."""
        module = inspect.getmodule(pkgutil.resolve_name(self.estimator))
        file = Path(getattr(module, "__file__", None) or "")
        return [file] if file.suffix == ".py" and not self.estimator.startswith("sklearn.") else []

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        needs = () if set(self.features) <= {"degree"} else self.needs
        return (*needs, *self.side), ()

    def fit(self, train: Training) -> Fitted:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        positives, pool = np.flatnonzero(train.known), np.flatnonzero(train.negatives)
        if not (len(positives) and len(pool)):
            raise Skip("a classifier needs a training pair and an unknown pair to learn from")
        count = int(np.clip(round(self.negative_ratio * len(positives)), 1, len(pool)))
        rng = train.rng()
        examples = rng.permutation(np.append(positives, rng.choice(pool, count, replace=False)))
        describe = pair_features(train, self.features, self.components, self.side)
        pipeline = make_pipeline(
            StandardScaler() if self.standardise else None, self._new_estimator(train.seed)
        )
        mirnas, diseases = np.divmod(examples, train.shape[1])
        pipeline.fit(describe(mirnas, diseases), train.known[mirnas, diseases].astype(int))

        scores = np.zeros(train.shape)
        queries = np.argwhere(train.queries)
        for start in range(0, len(queries), _PAIRS_AT_ONCE):
            mirnas, diseases = queries[start : start + _PAIRS_AT_ONCE].T
            scores[mirnas, diseases] = self._confidence(pipeline, describe(mirnas, diseases))
        losses = enumerate(getattr(pipeline[-1], "loss_curve_", ()), start=1)
        history = [{"epoch": epoch, "loss": loss} for epoch, loss in losses]
        return Fitted(np.where(train.queries, scores, scores.min()), history=history)

    def memory(self, mirnas: int, diseases: int) -> int:
        width = 2 * self.components
        if "similarity" in self.features:
            width += mirnas + diseases
        # The training pairs are not known here; a twentieth of the matrix is ample for HMDD.
        examples = max(_PAIRS_AT_ONCE, int((1 + self.negative_ratio) * mirnas * diseases / 20))
        return super().memory(mirnas, diseases) + 3 * 8 * examples * width

    def _new_estimator(self, seed: int) -> Any:
        from sklearn.base import BaseEstimator, is_classifier

        try:
            found = pkgutil.resolve_name(self.estimator)
        except (ImportError, AttributeError, ValueError) as error:
            raise ValueError(
                f"`estimator` cannot be imported ({error}). Give a full path, such as "
                "sklearn.ensemble.RandomForestClassifier"
            ) from error
        if not (inspect.isclass(found) and issubclass(found, BaseEstimator)):
            raise ValueError(f"`estimator` {self.estimator} is not a scikit-learn estimator class")
        try:
            estimator: Any = found(**self.settings)
        except TypeError as error:
            raise ValueError(f"`settings` do not fit {self.estimator}: {error}") from error
        if not is_classifier(estimator):
            raise ValueError(f"`estimator` {self.estimator} is not a classifier")
        if self.scores == "probabilities" and not hasattr(estimator, "predict_proba"):
            raise ValueError(f"`estimator` {self.estimator} gives no probabilities as it is set")
        settings = estimator.get_params()
        if "random_state" in settings and settings["random_state"] is None:
            estimator.set_params(random_state=seed)
        return estimator

    def _confidence(self, pipeline: Any, features: Floats) -> Any:
        if self.scores == "margins" and hasattr(pipeline, "decision_function"):
            return pipeline.decision_function(features)
        if hasattr(pipeline, "predict_proba"):
            return pipeline.predict_proba(features)[:, 1]
        return pipeline.predict(features)
