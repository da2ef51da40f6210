"""Training data, the response and the weights, and the schema that prepares new rows."""

import io
import tracemalloc
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

import marslite
from marslite._data.sample import read_rows, read_sample
from marslite._data.schema import Column, Encoded
from marslite._data.tables import Table
from marslite.datasets import load_ozone, load_titanic

X = pd.DataFrame({"a": [1.0, 2, 3], "g": ["u", "v", "v"]}, index=[7, 8, 9])
Y = pd.Series([1.0, 2, 4], index=X.index, name="out")
MODEL = marslite.fit(X, Y)
READERS = [read_sample, lambda *data: read_rows(MODEL, *data, columns=MODEL.columns)]


def test_the_schema_describes_the_columns():
    data = read_sample(X, Y)
    assert data.schema.columns == (
        Column("a", (), 1, 3, typical=2),
        Column("g", ("v", "u"), shown=("u", "v"), shares=(2 / 3, 1 / 3)),
    )
    assert data.schema.names == ("a", "[g=v]", "[g=u]")
    assert [each.source.name for each in data.schema.encoded] == ["a", "g", "g"]
    assert data.X.tolist() == [[1, 0, 1], [2, 1, 0], [3, 1, 0]]
    assert (data.y.tolist(), data.weights) == ([1, 2, 4], None)


@pytest.mark.parametrize("load", [load_ozone, load_titanic])
def test_encode_agrees_with_training_and_leaves_the_data_alone(load):
    table, y = load()
    data = read_sample(table, y)
    np.testing.assert_array_equal(data.schema.encode(table), data.X)
    np.testing.assert_array_equal(data.schema.encode(table.to_numpy()), data.X)
    assert read_sample(table[::-1], y[::-1]).schema.columns == data.schema.columns
    assert table.equals(load()[0])


def test_take_shares_the_schema_and_keeps_track_of_the_rows():
    sample = read_sample(X, Y, [0, 1, 3])
    assert (sample.kept.tolist(), list(sample.index), sample.n_given) == ([1, 2], [8, 9], 3)
    part = sample.take(np.array([1, 0, 0]))
    assert part.schema is sample.schema
    assert (part.y.tolist(), list(part.index)) == ([4, 2, 2], [9, 8, 8])
    assert part.weights == pytest.approx([1.8, 0.6, 0.6])
    assert part.X.tolist() == sample.X[[1, 0, 0]].tolist()
    assert part.beside(["p", "q", "r"], "groups").values.tolist() == ["r", "q", "q"]
    assert sample.take(np.array([False, True])).weights is None


@pytest.mark.parametrize("read", READERS)
def test_each_column_is_read_once(read, monkeypatch):
    titles, cells = [], Table.cells
    monkeypatch.setattr(Table, "cells", lambda *args: titles.append(args[2]) or cells(*args))
    read(X, Y, [1, 2, 0])
    assert sorted(titles) == ["Column 'a'", "Column 'g'", "weights", "y (column 'out')"]


def test_weights_are_scaled_to_mean_one():
    for scale in (1, 1e-300, 5e307):
        weights = scale * np.array([1.0, 2, 3])
        np.testing.assert_allclose(read_sample(X, Y, weights).weights, [0.5, 1, 1.5])
        assert weights[0] == scale
    assert read_sample(X, Y, [2, 2, 2]).weights is None


def test_a_zero_weight_is_a_dropped_row_whatever_it_holds():
    table = pd.concat([X, pd.DataFrame({"a": [1e9, "n/a"], "g": ["new", None]})])
    data = read_sample(table, [*Y, np.nan, 0], [3, 3, 3, 0, 0])
    clean = read_sample(X, Y)
    assert (data.schema.columns, data.weights) == (clean.schema.columns, None)
    assert (data.X.tolist(), data.y.tolist()) == (clean.X.tolist(), clean.y.tolist())


@pytest.mark.parametrize(
    "y", [[1, 0, 1], [True, False, True], (Y != 2).to_frame(), (Y != 2).astype("boolean")]
)
def test_forms_of_y(y):
    assert read_sample(X, y).y.tolist() == read_rows(MODEL, X, y).y.tolist() == [1, 0, 1]


@pytest.mark.parametrize("check", READERS)
@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, 2], "X has 3 rows but y has 2"),
        (Y[::-1], "index of y.*9.*7"),
        (Y.reset_index(drop=True).to_frame(), "index of y"),
        (Y.where(Y > 1), "'out'.* has missing.*1, the first in row 7"),
        ([1, np.inf, 2], "y has infinite"),
        (["no", "yes", "no"], "'no'.*MARSClassifier"),
        (Y.astype("category"), "'out'.*MARSClassifier"),
        (np.ones((3, 2)), "one column"),
    ],
)
def test_a_bad_y_is_refused(check, y, message):
    with pytest.raises(ValueError, match=message):
        check(X, y)


@pytest.mark.parametrize("check", READERS)
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "weights has 2"),
        (Y[::-1], "index of weights"),
        ([1, -2, 1], "negative.*-2"),
        ([0, 0, 0], "all zero"),
        ([1, np.nan, 1], "weights has missing"),
        ([1, np.inf, 1], "weights has infinite"),
        (["1", "2", "3"], "weights holds text"),
    ],
)
def test_bad_weights_are_refused(check, weights, message):
    with pytest.raises(ValueError, match=message):
        check(X, Y, weights)


def test_y_and_weights_must_agree_even_beside_a_bare_array():
    with pytest.raises(ValueError, match="index of weights disagrees with that of y"):
        read_sample([1, 2, 3], Y, Y[::-1])


@pytest.mark.parametrize("read", READERS)
def test_an_infinity_is_refused(read):
    with pytest.raises(ValueError, match="'a' has infinite values"):
        read(X.assign(a=[1, 2, -np.inf]), Y)


def test_y_among_the_columns_is_refused():
    with pytest.raises(ValueError, match="'out' is y itself"):
        read_sample(X.assign(out=Y), Y)
    assert read_sample(X, X["a"] ** 2).y.tolist() == [1, 4, 9]  # it only inherits the name
    with pytest.raises(ValueError, match="'g' is y itself"):
        read_sample(X, X["g"] == "u", family="binomial")


def test_a_saved_index_is_refused():
    with pytest.raises(ValueError, match=r"'Unnamed: 0'.*index_col=0"):
        read_sample(pd.read_csv(io.StringIO(X.to_csv())), [1, 2, 4])


@pytest.mark.parametrize("name", ["unnamed: 0", "unnamed:_0", "UNNAMED_0", "remainder__Unnamed: 0"])
def test_a_saved_index_is_refused_after_its_heading_was_tidied(name):
    with pytest.raises(ValueError, match="had no heading"):
        read_sample(X.assign(**{name: [1, 2, 3]}), Y)


def test_a_heading_may_hold_the_word_unnamed():
    assert "unnamed_roads" in read_sample(X.assign(unnamed_roads=[5, 2, 3]), Y).schema.names


def test_an_indicator_cannot_take_the_name_of_a_column():
    with pytest.raises(ValueError, match=r"duplicate.*\[g=u\]"):
        read_sample(X.rename(columns={"a": "[g=u]"}), Y)


def test_the_indicators_obey_the_one_memory_limit(monkeypatch):
    ids = np.arange(2000)
    monkeypatch.setattr(marslite.limits, "MEMORY_LIMIT", 1e7)
    with pytest.raises(ValueError, match=r"MEMORY_LIMIT.*2000 levels of 'id'"):
        marslite.fit({"id": pd.Categorical(ids)}, ids)


@pytest.mark.parametrize(
    "name",
    [
        "marslite:fit",
        "marslite.selection:select_size",
        "marslite.intervals:fit_intervals",
        "marslite.averaging:fit_average",
    ],
)
def test_every_way_to_fit_reads_its_data_alike(name):
    fit, x = resolve_name(name), np.arange(60.0)
    with pytest.raises(TypeError, match="y must hold the response"):
        fit(x, None)
    fitted = fit(np.where(x % 10, x, -999), abs(x - 20), names=["age"], missing={-999, -1})
    column = getattr(fitted, "model", fitted).schema.column("age")
    assert (column.gaps, column.low) == (6, 1)


def test_rows_to_score_need_a_y():
    with pytest.raises(TypeError, match="y must hold the response"):
        marslite.diagnostics.residuals(MODEL, X, None)


@pytest.mark.parametrize("y", [[1, -999, 1], [1, -999, 0]])
def test_a_code_for_a_gap_is_no_class(y):
    with pytest.raises(ValueError, match=r"y has missing.*row 1"):
        marslite.fit(X, y, family="binomial", missing=-999)
    with pytest.raises(ValueError, match=r"y has missing.*row 1"):
        marslite.estimators.MARSClassifier(missing=-999).fit(X, y)


def test_no_rows_give_an_empty_table_where_each_row_has_its_own_answer():
    table, y = load_ozone()
    intervals = marslite.intervals.fit_intervals(table, y)
    assert intervals.predict(table[:0]).shape == (0, 3)
    for explain in marslite.explain.basis, marslite.explain.contributions:
        assert explain(intervals.model, table[:0]).equals(explain(intervals.model, table)[:0])


def peak_memory(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_new_rows_get_only_the_indicators_that_the_terms_use():
    shops = pd.Categorical(np.arange(50_000) % 300)
    model = marslite.fit({"shop": shops[:900]}, shops[:900] == 7)
    assert model.used_columns == ("shop",)
    assert peak_memory(marslite.explain.basis, model, {"shop": shops}) < 20 * 8 * len(shops)


@pytest.mark.parametrize("hold", [np.asarray, lambda X: pd.DataFrame(X).add_prefix("x")])
def test_predict_does_not_copy_the_table(hold):
    table = np.random.default_rng(0).random((200_000, 10))
    model = marslite.fit(table[:300], table[:300].sum(axis=1))
    assert model.used_columns == model.columns
    assert peak_memory(model.predict, hold(table)) < table.nbytes / 3


@pytest.mark.parametrize(
    ("bad", "outcome"), [(np.nan, "missing"), (-9, "missing"), (np.inf, "inf")]
)
@pytest.mark.filterwarnings("error")
def test_a_matrix_of_floats_is_checked_too(bad, outcome):
    x = np.arange(9.0)
    with pytest.raises((ValueError, UserWarning), match=f"'x0' has {outcome}"):
        marslite.fit(x, x, missing=[-9] * (bad == -9)).predict(np.append(x, bad))


def test_thousands_of_levels_are_refused_before_their_indicators_are_built(monkeypatch):
    monkeypatch.setattr(Encoded, "of", lambda *_: pytest.fail("the indicators were built"))
    rows = np.arange(100_000)
    with pytest.raises(ValueError, match=r"MEMORY_LIMIT.*6000 levels of 'shop'"):
        marslite.fit({"shop": pd.Categorical(rows % 6000)}, rows)  # the indicators take 4.8 GB
