import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import perceptron_viz as pv

NOISY = pv.datasets.noisy()
X, Y = NOISY.X, np.where(NOISY.y > 0, "yes", "no")
# docs/scikit-learn.md gives the same reasons.
NOT_APPLICABLE = {
    "check_fit1d": "a flat list is one feature",
    "check_fit2d_predict1d": "a flat list is one point",
    "check_supervised_y_2d": "a column of labels is accepted with no warning",
    "check_dtype_object": "a cell that is no number is a ValueError, not a TypeError",
    "check_estimators_empty_data_messages": "empty data is refused in other words",
}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(pv.ObservablePerceptron(max_epochs=20, averaged=True), on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert len(results) > 40
    assert {name: error for name, error in failed.items() if name not in NOT_APPLICABLE} == {}


def test_pipelines_and_cross_validation_match_scikit_learns_perceptron():
    ours, theirs = (
        cross_val_score(make_pipeline(StandardScaler(), model), X, Y).tolist()
        for model in (
            pv.ObservablePerceptron(max_epochs=7),
            Perceptron(shuffle=False, tol=None, max_iter=7),
        )
    )
    assert ours == theirs


def test_a_grid_search_finds_that_the_average_is_better():
    grid = {"averaged": [False, True]}
    search = GridSearchCV(pv.ObservablePerceptron(max_epochs=7), grid, scoring="roc_auc").fit(X, Y)
    assert repr(search.best_estimator_) == "ObservablePerceptron(max_epochs=7, averaged=True)"
    assert not hasattr(clone(search.best_estimator_), "coef_")


@pytest.mark.parametrize("method", ["predict", "decision_function"])
def test_scikit_learn_can_draw_the_boundary(method):
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = pv.ObservablePerceptron(max_epochs=7).fit(frame, Y)
    shown = DecisionBoundaryDisplay.from_estimator(
        model, frame, response_method=method, ax=Figure().add_subplot()
    )
    scores = shown.xx0 * model.w[0] + shown.xx1 * model.w[1] + model.b
    assert np.array_equal(shown.response > 0, scores > 0)


def test_an_option_that_is_set_takes_effect_at_the_next_fit():
    model = pv.ObservablePerceptron().fit(pv.datasets.textbook())
    model.eta = 0.1
    assert model.b == -3
    assert model.fit(pv.datasets.textbook()).b == pytest.approx(-0.3)
    assert model.set_params(eta=2).get_params()["eta"] == 2
    with pytest.raises(pv.PerceptronVizError, match="Unknown option 'rate'"):
        model.set_params(rate=2)


def test_score_takes_a_dataset_or_the_classes_names():
    belt = pv.datasets.belt()
    model = pv.ObservablePerceptron().fit(belt.centred())
    assert model.score(belt) == model.score(pv.datasets.load("belt", classes="ship,reject")) == 1
    assert model.score(belt.X, ["ship"] * 8, units="original") == 0.5
