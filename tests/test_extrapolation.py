import numpy as np
import pandas as pd
import pytest

from marslite import fit
from marslite.datasets import load_titanic
from marslite.estimators import MARSClassifier, MARSRegressor
from marslite.extrapolation import outside_range


@pytest.mark.parametrize("fitter", [fit, MARSRegressor().fit, MARSClassifier().fit])
def test_only_the_cells_outside_are_marked(fitter):
    X, y = load_titanic()
    model = fitter(X, y)
    assert not outside_range(model, X).any(axis=None)
    new = X.iloc[10:13, ::-1].assign(age=[0, 30, 99], pclass=["1st", "crew", "1st"], extra=np.nan)
    expected = pd.DataFrame(False, new.index, X.columns)
    expected["age"], expected["pclass"] = [True, False, True], [False, True, False]
    pd.testing.assert_frame_equal(outside_range(model, new), expected)


def test_a_row_of_weight_zero_does_not_widen_the_range():
    model = fit([1, 2, 3, 9], [1, 2, 3, 4], weights=[1, 1, 1, 0])
    assert outside_range(model, [3, 4])["x0"].tolist() == [False, True]


def test_a_gap_is_outside_only_if_training_had_none():
    model = fit({"a": [1, 2, None], "b": [1, 2, 3], "g": ["u", "v", "v"]}, [1, 2, 3])
    marks = outside_range(model, {"a": None, "b": None, "g": None})
    assert marks.to_numpy().tolist() == [[False, True, True]]


def test_an_unused_column_may_be_absent_or_unreadable():
    model = fit({"x": range(9), "idle": [1] * 9}, range(9))
    assert outside_range(model, {"x": 3}).to_dict("list") == {"x": [False]}
    assert outside_range(model, {"x": 3, "idle": "?"}).to_numpy().tolist() == [[False, True]]
    with pytest.raises(ValueError, match="'x' holds text"):
        outside_range(model, {"x": "?"})


def test_refusals():
    model = fit([[1, "a"], [2, "b"]], [1, 2])
    with pytest.raises(ValueError, match="1 column but"):
        outside_range(model, [1, 2])
    with pytest.raises(TypeError, match="fitted"):
        outside_range(MARSRegressor(), [[1]])
