import copy
import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from marslite import explain, fit
from marslite.averaging import fit_average
from marslite.datasets import load_ozone, load_titanic
from marslite.estimators import (
    MARSAverageClassifier,
    MARSAverageRegressor,
    MARSClassifier,
    MARSRegressor,
)
from marslite.export import to_python

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
both = pytest.mark.parametrize("kind", [MARSRegressor, MARSClassifier])

EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": (
        "Weights are not repeat counts: knots, GCV and the ridge penalty go by the number of rows."
    )
}


@estimator_checks.parametrize_with_checks(
    [
        MARSRegressor(),
        MARSClassifier(),
        MARSAverageRegressor(n_models=2, max_terms=7),
        MARSAverageClassifier(n_models=2, max_terms=7),
    ],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@both
@pytest.mark.parametrize(
    "name",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform",
    ],
)
def test_scikit_learns_checks_of_output_names(kind, name):
    getattr(estimator_checks, name)(kind.__name__, kind())


@both
def test_every_setting_of_fit_is_a_parameter_that_reaches_it(kind):
    defaults = {
        name: parameter.default
        for name, parameter in inspect.signature(fit).parameters.items()
        if name
        not in ("X", "y", "weights", "names") + ("family", "ridge") * (kind is MARSClassifier)
    }
    assert defaults.items() <= kind().get_params().items()
    marks = {name: object() for name in defaults}
    assert marks.items() <= kind(**marks).get_params().items()
    X, y = load_titanic()
    mars = kind(degree=2, linear=["age"], allowed=lambda names: "sibsp" not in names).fit(X, y)
    names = " ".join(mars.get_feature_names_out())
    assert "*" in names and "sibsp" not in names and "h(age" not in names and "-age)" not in names


def test_the_regressor_is_fit():
    X, y = load_ozone()
    weights = np.arange(len(y)) % 3
    mars = MARSRegressor(degree=2).fit(X, y, sample_weight=weights)
    assert_array_equal(mars.predict(X), fit(X, y, degree=2, weights=weights).predict(X))
    assert_allclose(mars.transform(X) @ mars.term_coef_, mars.predict(X))


@both
def test_columns_are_matched_by_name(kind):
    X, y = load_titanic()
    mars = kind(degree=2).fit(X, y)
    other = X.iloc[:, ::-1].assign(extra=np.nan)
    for table in other, other.to_dict("list"), other.to_dict("records"):
        assert_array_equal(mars.predict(table), mars.predict(X))
        assert_array_equal(mars.transform(table), mars.transform(X))
    assert mars.feature_names_in_.tolist() == list(X)
    with pytest.raises(ValueError, match=r"missing columns.*'age'"):
        mars.predict(X.rename(columns={"age": "Age"}))
    with pytest.warns(UserWarning, match="'crew'"):
        mars.predict(X.assign(pclass="crew"))


@both
@pytest.mark.parametrize(
    "spoil",
    [
        lambda X, y: (X, y.where(X.index != 3).to_numpy()),
        lambda X, y: (X.assign(age=X["age"].astype(str) + " years"), y),
        lambda X, y: (X, y.iloc[::-1]),
        lambda X, y: (X.join(y), y),
    ],
)
def test_bad_tables_get_the_messages_of_fit(kind, spoil):
    X, y = spoil(*load_titanic())
    with pytest.raises(ValueError) as plain:
        fit(X, y)
    with pytest.raises(ValueError) as wrapped:
        kind().fit(X, y)
    assert str(wrapped.value) == str(plain.value)


@both
def test_a_parallel_search_over_a_pipeline_can_be_pickled(kind):
    X, y = load_titanic()
    search = GridSearchCV(make_pipeline(kind()), {f"{kind.__name__.lower()}__max_terms": [1, 11]})
    search.set_params(n_jobs=2, error_score="raise").fit(
        X.sample(frac=1, random_state=0), y.sample(frac=1, random_state=0)
    )
    assert list(search.best_params_.values()) == [11]
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    assert_array_equal(
        clone(search.best_estimator_).fit(X, y).predict(X), kind(max_terms=11).fit(X, y).predict(X)
    )


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_the_basis_keeps_its_names_in_a_pipeline(output):
    X, y = load_ozone()
    pipe = make_pipeline(SimpleImputer(), MARSRegressor(), Ridge()).set_output(transform=output)
    names = pipe.fit(X, y)[:-1].get_feature_names_out().tolist()
    assert names == [str(term) for term in fit(X, y).terms]
    if output == "pandas":
        basis = pipe[:-1].transform(X.iloc[5:9])
        assert list(basis) == names and basis.index.tolist() == [5, 6, 7, 8]


def test_several_responses():
    X, y = load_titanic()
    Y = pd.DataFrame({"survived": y, "age": X.pop("age")})
    predicted = MultiOutputRegressor(MARSRegressor()).fit(X, Y).predict(X.iloc[:, ::-1])
    assert_allclose(predicted[:, 1], fit(X, Y["age"]).predict(X))
    with pytest.raises(ValueError, match="MultiOutputRegressor"):
        MARSRegressor().fit(X, Y)


@pytest.mark.parametrize("module", ["estimators", "selection"])
def test_a_missing_scikit_learn_names_the_extra(module):
    code = (
        "import sys; sys.modules['sklearn'] = None; "
        f"import marslite.intervals, marslite.extrapolation; import marslite.{module}"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "marslite[sklearn]" in result.stderr.splitlines()[-1]


@both
def test_score_refuses_rows_that_are_out_of_step(kind):
    X, y = load_titanic()
    with pytest.raises(ValueError, match="index of y disagrees"):
        kind().fit(X, y).score(X, y.iloc[::-1])


@both
def test_numbered_columns_are_not_feature_names(kind):
    x = np.arange(40)
    table, y = pd.DataFrame(np.column_stack([x % 3, x])), (abs(x - 20) < 8).astype(int)
    assert not hasattr(kind().fit(table, y), "feature_names_in_")
    step = ColumnTransformer([("mars", kind(max_terms=3), [1])]).set_output(transform="pandas")
    assert "x1" in step.fit_transform(table, y).columns[1]


@both
def test_a_fitted_estimator_stands_for_its_model(kind):
    X, y = load_titanic()
    mars = kind().fit(X, y)
    assert to_python(mars) == to_python(mars.model_)
    assert explain.knots(mars) == explain.knots(mars.model_)
    with pytest.raises(TypeError, match="fitted estimator"):
        explain.knots(kind())
    with pytest.raises(AttributeError, match="term_coef_"):
        _ = mars.coef_


@both
@pytest.mark.parametrize("seed", range(3))
def test_feature_selection_picks_the_columns_that_matter(kind, seed):
    X = pd.DataFrame(np.random.default_rng(seed).normal(size=(1000, 6))).add_prefix("v")
    y = 3 * X.v4 + abs(X.v5)
    for tool in RFE(kind(), n_features_to_select=2), SelectFromModel(kind()):
        tool.fit(X, y > y.median() if kind is MARSClassifier else y)
        assert tool.get_feature_names_out().tolist() == ["v4", "v5"]


@both
def test_feature_names_can_be_assigned_and_a_refit_forgets_them(kind):
    X, y = load_titanic()
    X = X[["age", "sibsp"]]
    mars = kind().fit(X, y)
    nameless = copy.copy(mars)
    nameless.feature_names_in_ = None  # as shap does, before it passes arrays
    assert_array_equal(nameless.predict(X.to_numpy()), mars.predict(X))
    assert not hasattr(mars.fit(X.to_numpy(), y), "feature_names_in_")


@both
@pytest.mark.filterwarnings("ignore:Column 'port'")
def test_a_search_tunes_the_size_despite_a_rare_level_and_gaps(kind):
    X, y = load_titanic()
    X["port"] = ["rare", *np.where(y[1:] == X.index[1:] % 5 % 2, "a", "b")]
    X["age"] = X["age"].mask(X.index % 7 == 0)
    search = GridSearchCV(kind(), {"n_terms": [1, 4, 500]}, cv=3, error_score="raise").fit(X, y)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()
    assert search.best_params_["n_terms"] > 1
    assert len(kind(n_terms=4).fit(X, y).terms_) == 4
    full = kind(n_terms=500).fit(X, y)
    assert full.terms_ == full.model_.forward.terms


@both
def test_an_unused_column_may_be_absent(kind):
    X, y = load_titanic()
    mars = kind(n_terms=2).fit(X, y)
    assert_array_equal(mars.predict(X[["sex"]]), mars.predict(X))


def test_the_regressor_takes_a_family():
    X, y = load_ozone()
    expected = fit(X, y, family="poisson").predict(X)
    assert_array_equal(MARSRegressor(family="poisson").fit(X, y).predict(X), expected)


def test_the_averaged_estimators_are_fit_average():
    X, y = load_titanic()
    mars = MARSAverageRegressor(n_models=3, random_state=4).fit(X, y)
    assert_array_equal(mars.predict(X), fit_average(X, y, n_models=3, seed=4).predict(X))
    mars = MARSAverageClassifier(n_models=3).fit(X, y.map({0: "died", 1: "lived"}))
    expected = fit_average(X, y, n_models=3, family="binomial").predict(X)
    assert_allclose(mars.predict_proba(X)[:, 1], expected)
    with pytest.raises(ValueError, match="Leave out n_terms"):
        MARSAverageRegressor(n_terms=3).fit(X, y)
