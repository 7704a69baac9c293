import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import pairwise_distances

import mdbench
from mdbench import Skip, Training
from mdbench.core.training import Context
from mdbench_plugins.datasets.hmdd2 import SEMANTIC, supplied_matrix
from mdbench_plugins.similarities.expression import Expression
from mdbench_plugins.similarities.groups import Cluster, Family
from mdbench_plugins.similarities.overlap import Cosine, Jaccard, Targets
from mdbench_plugins.similarities.semantic import Mesh
from mdbench_plugins.similarities.sequence import MatureSequence
from mdbench_plugins.similarities.supplied import Supplied
from oracles.similarities import LITERAL

SIMILARITIES = [Mesh, MatureSequence, Family, Cluster, Targets, Expression, Cosine, Jaccard]
SMALL = {"name": "simulated", "mirnas": 30, "diseases": 25, "associations": 50}


def view_of(side):
    side = {name: np.array(values) for name, values in side.items()}
    return Training(Context((), (), side), np.zeros((1, 1), dtype=bool))


def matrix(similarity, train, axis=None):
    part = similarity.compute(train, axis or similarity.axes[0])
    assert not part.values[~part.defined].any()
    return np.where(part.defined, part.values, np.nan)


@pytest.mark.parametrize(
    ("similarity", "axis"), [(each, axis) for each in SIMILARITIES for axis in each.axes]
)
def test_agrees_with_the_literal_loops(similarity, axis):
    train = mdbench.training_view(SMALL, similarity())
    expected = LITERAL[similarity.name](train, axis)
    assert 0 < np.isnan(expected).mean() < 0.9
    np.testing.assert_allclose(matrix(similarity(), train, axis), expected, atol=1e-12)


def test_mesh_model_1_worked_on_paper():
    # The semantic values are 1 + 1/2 + 1/4 for the two leaves and 1 + 1/2 for their parent.
    values = matrix(Mesh(), view_of({"mesh": ["C1.1.1", "C1.1.2", "C1.1", "C2", ""]}))
    assert values[0, 1] == pytest.approx((0.5 + 0.5 + 0.25 + 0.25) / 3.5)
    assert values[0, 2] == pytest.approx((0.5 + 1 + 0.25 + 0.5) / 3.25)
    assert (values[0, 0], values[0, 3]) == (1, 0)
    assert np.isnan(values[4]).all()


def test_mesh_counts_a_term_in_two_places_once_at_its_nearest():
    # A is 1, its parent B is 1/2, and the root is 1/2 by the short way up, not 1/4.
    side = {"mesh": ["C1.1.1;C1.2", "C1"], "mesh-terms": [("C1.1.1", "A"), ("C1.2", "A")]}
    assert matrix(Mesh(), view_of(side))[0, 1] == pytest.approx((0.5 + 1) / (2 + 1))


def test_mesh_model_2_worked_on_paper():
    # Of the four diseases in the tree, three have C1, two have C1.1, and one has each leaf.
    values = matrix(Mesh(model=2), view_of({"mesh": ["C1.1.1", "C1.1.2", "C1.2", "C2", ""]}))
    root, parent, leaf = math.log(4 / 3), math.log(2), math.log(4)
    assert values[0, 1] == pytest.approx((root + parent) / (root + parent + leaf))
    assert values[0, 2] == pytest.approx(2 * root / (2 * root + parent + 2 * leaf))


tree_numbers = st.lists(st.sampled_from("12"), min_size=1, max_size=4).map(".".join)


@given(
    st.lists(st.lists(tree_numbers, max_size=3).map(";".join), min_size=1, max_size=6),
    st.sampled_from([1, 2]),
    st.floats(0.1, 1),
)
def test_mesh_on_any_tree(diseases, model, decay):
    train = view_of({"mesh": diseases, "mesh-terms": [("1.2", "A"), ("2.1.1", "A")]})
    expected = LITERAL["mesh"](train, "disease", model, decay)
    np.testing.assert_allclose(matrix(Mesh(model=model, decay=decay), train), expected, atol=1e-12)


@pytest.mark.real_data
@pytest.mark.parametrize("model", [1, 2])
def test_mesh_follows_hmdd2s_supplied_matrix(model):
    ours = matrix(Mesh(model=model), mdbench.training_view("hmdd2", Mesh()))
    theirs = supplied_matrix(SEMANTIC[0], SEMANTIC[model])
    both = np.triu(~np.isnan(ours + theirs), k=1)
    correlation = np.corrcoef(ours[both], theirs[both])[0, 1]
    print(f"model {model}: r = {correlation:.3f} over {both.sum():,} pairs of diseases")
    assert both.sum() > 60_000
    assert correlation >= 0.89


def test_sequence_takes_the_closest_mature_forms():
    values = matrix(MatureSequence(), view_of({"sequence": ["KITTEN;AAAA", "SITTING", "AAAC"]}))
    assert (values[0, 1], values[0, 2]) == pytest.approx((1 - 3 / 7, 1 - 1 / 4))


@given(
    st.lists(
        st.lists(st.text("ACGU", min_size=1, max_size=64), max_size=2).map(";".join),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([0, 1, 64, 65, 110]),
)
def test_sequence_at_any_length(sequences, length):
    train = view_of({"sequence": [*sequences, ("ACCGU" * 22)[:length]]})
    np.testing.assert_allclose(matrix(MatureSequence(), train), LITERAL["sequence"](train, "mirna"))


def test_a_spare_semicolon_is_no_sequence():
    values = matrix(MatureSequence(), view_of({"sequence": ["AAAA;", "CCCC;"]}))
    assert values[0, 1] == 0


def test_expression_is_undefined_for_a_constant_or_a_gap():
    levels = [[1, 2, 3], [6, 4, 2], [0.1, 0.1, 0.1], [1, np.nan, 2]]
    values = matrix(Expression(), view_of({"expression": levels}))
    np.testing.assert_allclose(values[0], [1, 1, np.nan, np.nan])


@pytest.mark.parametrize("similarity", [Cosine, Jaccard])
def test_profiles_agree_with_scikit_learn(similarity):
    train = mdbench.training_view("simulated", similarity())
    expected = 1 - pairwise_distances(train.known.copy(), metric=similarity.name)
    np.testing.assert_allclose(matrix(similarity(), train), expected, atol=1e-6)


def test_supplied_is_made_symmetric_and_skips_where_there_is_none():
    train = view_of({"disease-similarity": [[1, 0.2], [0.4, 1]]})
    np.testing.assert_allclose(matrix(Supplied(), train, "disease"), [[1, 0.3], [0.3, 1]])
    with pytest.raises(Skip, match="mirna-similarity"):
        Supplied().compute(train, "mirna")


@pytest.mark.real_data
def test_yamanishis_similarities_are_on_the_right_sides():
    train = mdbench.training_view("yamanishi-nr", Supplied())
    assert matrix(Supplied(), train, "mirna").shape == (26, 26)
    assert matrix(Supplied(), train, "disease")[0, 1] == pytest.approx(0.545455)
