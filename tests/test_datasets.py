"""The shipped data sets are the published ones, and the simulated one follows its formula."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from marslite import datasets


def test_ozone_has_the_published_medians():
    X, y = datasets.load_ozone()
    assert list(X) == ["vh", "wind", "humidity", "temp", "ibh", "dpg", "ibt", "vis", "doy"]
    assert X.median().tolist() == [5760, 5, 64, 62, 2112.5, 24, 167.5, 120, 205.5]
    assert (y.name, len(y), y.median()) == ("O3", 330, 10)


@pytest.mark.parametrize(
    ("load", "shape", "response"),
    [
        (datasets.load_mcycle, (133, 1), "accel"),
        (datasets.load_spam, (4601, 57), "type"),
        (datasets.load_titanic, (1046, 5), "survived"),
    ],
)
def test_tables_are_complete(load, shape, response):
    X, y = load()
    assert (X.shape, y.name) == (shape, response)
    assert X.notna().all(axis=None)
    assert y.notna().all()


def test_labels_are_text():
    assert datasets.load_spam()[1].value_counts().to_dict() == {"nonspam": 2788, "spam": 1813}
    X, _ = datasets.load_titanic()
    assert set(X["pclass"]) == {"1st", "2nd", "3rd"}
    assert set(X["sex"]) == {"female", "male"}


def test_friedman_follows_its_formula_and_matches_columns_by_name():
    assert datasets.friedman([[0.5, 1, 0, 0.1, 0.4]]) == pytest.approx([10 + 5 + 1 + 2])
    X, y = datasets.make_friedman(20, noise=0)
    np.testing.assert_array_equal(datasets.friedman(X.iloc[:, ::-1]), y)
    with pytest.raises(ValueError, match="x0 to x4"):
        datasets.friedman(X.drop(columns="x2"))


def test_make_friedman_is_seeded_and_has_the_noise_asked_for():
    X, y = datasets.make_friedman(5000, noise=2, seed=1)
    assert np.std(y - datasets.friedman(X)) == pytest.approx(2, rel=0.05)
    assert y.equals(datasets.make_friedman(5000, noise=2, seed=1)[1])
    assert not y.equals(datasets.make_friedman(5000, noise=2, seed=2)[1])


@pytest.mark.parametrize("bad", [{"n_rows": 0}, {"n_columns": 4}, {"noise": -1}])
def test_make_friedman_names_a_bad_setting(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        datasets.make_friedman(**{"n_rows": 10, **bad})


@pytest.mark.parametrize("name", ["ozone", "mcycle", "spam", "titanic"])
def test_arrays_and_frames_hold_what_the_file_does(name):
    load = getattr(datasets, f"load_{name}")
    (X, y), (cells, response) = load(), load(as_frame=False)
    file = pd.read_csv(files(datasets) / f"{name}.csv")
    pd.testing.assert_frame_equal(X, file.drop(columns=y.name))
    pd.testing.assert_series_equal(y, file[y.name])
    assert datasets.column_names(name) == list(X.columns)
    assert np.array_equal(cells, X.to_numpy()) and np.array_equal(response, y.to_numpy())


def test_friedman_arrays_are_the_same_draw():
    (X, y), (cells, response) = datasets.make_friedman(9), datasets.make_friedman(9, as_frame=False)
    assert np.array_equal(cells, X) and np.array_equal(response, y)
