from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score

import mdbench
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench.verification.sample import TINY, Sample
from mdbench_plugins.models import classifier
from mdbench_plugins.models.classifier import Classifier
from mdbench_plugins.models.classifier.pair_features import pair_features


def test_features_match_their_definition_and_omit_the_pair_itself():
    train = mdbench.training_view(TINY, Classifier())
    known, mirna, disease = train.associations, train.mirna_similarity, train.disease_similarity
    describe = pair_features(train, ["degree", "neighbours", "similarity"], 2)
    for i, j in np.ndindex(train.shape):
        rows, columns = np.arange(5) != i, np.arange(6) != j
        expected = [
            np.log1p(known[i, columns].sum()),
            np.log1p(known[rows, j].sum()),
            np.average(known[rows, j], weights=mirna[i, rows]),
            np.average(known[i, columns], weights=disease[j, columns]),
            *mirna[i],
            *disease[j],
        ]
        assert describe(np.array([i]), np.array([j]))[0] == pytest.approx(expected)


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, features, labels):
        Recorder.seen, self.classes_ = (features, labels), [0, 1]

    def predict(self, features):
        return features[:, 0]


def test_negatives_are_drawn_from_the_unknown_pairs(monkeypatch):
    monkeypatch.setattr(classifier, "pair_features", lambda *_: lambda *pair: np.column_stack(pair))
    model = Classifier(estimator=f"{__name__}:Recorder", standardise=False, negative_ratio=1.5)
    train = mdbench.training_view(Sample(), model)
    model.score(train)
    pairs, labels = Recorder.seen
    assert np.array_equal(train.known[tuple(pairs.T)], labels)
    assert (labels == 0).sum() == round(1.5 * train.known.sum())


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"estimator": "sklearn.svm.SVC", "features": ["spectral"], "components": 4},
        {"estimator": "sklearn.ensemble.ExtraTreesClassifier", "settings": {"n_estimators": 20}},
    ],
)
def test_it_learns_and_repeats(parameters):
    model, data = Classifier(**parameters), Sample().load()
    train = mdbench.training_view(Sample(), model).without(data.pairs[::5])
    scores = model.score(train)
    assert roc_auc_score(data.known[train.queries], scores[train.queries]) > 0.65
    assert np.array_equal(scores, model.score(train))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"estimator": "RandomForest"}, "cannot be imported"),
        ({"estimator": "os.system"}, "not a scikit-learn estimator"),
        ({"estimator": "sklearn.linear_model.Ridge"}, "not a classifier"),
        ({"settings": {"trees": 3}}, "do not fit"),
    ],
)
def test_bad_entries_are_refused(parameters, message):
    with pytest.raises(mdbench.InputError, match=message):
        Builder(Registry(), Path.cwd()).build("model", {"name": "classifier", **parameters})
