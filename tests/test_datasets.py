import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_digits, load_iris
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import perceptron_viz as pv
from tests.helpers import run


def test_scalings_agree_with_scikit_learn_even_on_a_constant_column():
    X = np.column_stack([np.random.default_rng(0).normal(5, 3, (30, 2)), np.full(30, 0.1)])
    data = pv.make_dataset(X, np.arange(30) % 2)
    assert np.allclose(data.standardised().X, StandardScaler().fit_transform(X))
    assert np.allclose(data.minmax().X, MinMaxScaler().fit_transform(X))
    assert np.allclose(data.minmax().centered().X, data.minmax().X - data.minmax().X.mean(axis=0))
    assert not data.standardised().X[:, 2].any()


@pytest.mark.parametrize("scaling", ["centred", "standardized", "minmax"])
def test_weights_in_original_units_give_the_same_scores(scaling):
    data = pv.datasets.belt().scaled(scaling)
    found = pv.diagnose(run(data))
    assert np.allclose(data.raw @ found.original_w + found.original_b, data.X @ found.w + found.b)


def test_noisy_flips_the_share_asked_for():
    assert (pv.datasets.noisy(flip=0.1).y != pv.datasets.margin(size=200).y).sum() == 20


@pytest.mark.parametrize("method", ["iqr", "dbscan"])
def test_removing_the_outlier_makes_the_data_separable(method):
    cleaned = pv.datasets.outlier().centred().without_outliers(method)
    assert cleaned.removed_ids.tolist() == [59]
    assert "row 59" in cleaned.notes[-1]
    assert np.allclose(cleaned.X.mean(axis=0), 0)
    assert run(cleaned).converged


def test_dbscan_noise_agrees_with_scikit_learn():
    data = pv.datasets.margin()
    theirs = DBSCAN(eps=0.25, min_samples=5).fit(data.standardised().X).labels_ == -1
    ours = data.without_outliers("dbscan", eps=0.25).removed_ids
    assert ours.tolist() == np.flatnonzero(theirs).tolist() != []


@pytest.mark.parametrize(("name", "loader"), [("iris", load_iris), ("digits01", load_digits)])
def test_scikit_learns_tables_are_read_as_it_reads_them(name, loader):
    data, bundle = pv.datasets.load(name), loader()
    assert data.X.tolist() == bundle.data[bundle.target < 2].tolist()
    assert (data.y > 0).tolist() == (bundle.target[bundle.target < 2] == 1).tolist()
    assert data.feature_names == tuple(bundle.feature_names)
