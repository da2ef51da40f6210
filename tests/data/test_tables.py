"""Every way of holding a table gives the same arrays, and names always beat positions."""

from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

from marslite._data.sample import read_sample

X = pd.DataFrame({"a": [1.5, 2.0, 3.0], "b": [30, 10, 20]}, index=[7, 8, 9])
Y = [1, 2, 4]
SCHEMA = read_sample(X, Y).schema


NAMED = {
    "DataFrame": lambda t: t,
    "dict of lists": lambda t: t.to_dict("list"),
    "dict of Series": lambda t: t.to_dict("series"),
    "dict of dicts": lambda t: t.to_dict(),
    "list of dicts": lambda t: t.to_dict("records"),
    "list of Series": lambda t: [row for _, row in t.iterrows()],
    "named tuples": lambda t: list(t.itertuples(index=False)),
    "structured array": lambda t: t.to_records(index=False),
    "list of structured rows": lambda t: list(t.to_records(index=False)),
    "polars": lambda t: pl.DataFrame(t.to_dict("list"), strict=False),
    "lazy polars": lambda t: pl.LazyFrame(t.to_dict("list"), strict=False),
    "pyarrow": lambda t: pa.table(t.to_dict("list")),
    "pyarrow batch": lambda t: pa.record_batch(t.to_dict("list")),
}


@pytest.mark.parametrize("hold", NAMED.values(), ids=NAMED)
def test_named_inputs_are_matched_by_name(hold):
    data = read_sample(hold(X), Y)
    assert data.schema == SCHEMA
    np.testing.assert_array_equal(data.X, X)
    shuffled = X[["b", "a"]].assign(dirty=["", "12 kg", "?"])
    np.testing.assert_array_equal(SCHEMA.encode(hold(shuffled)), X)
    with pytest.raises(ValueError, match=r"missing columns.*'b'"):
        SCHEMA.encode(hold(X.rename(columns={"b": "c"})))
    with pytest.raises(ValueError, match=r"missing columns.*'x0', 'x1'"):
        read_sample(X.to_numpy(), Y).schema.encode(hold(X))


@pytest.mark.parametrize(
    "row",
    [
        {"b": 30, "a": 1.5, "extra": [1, 2, 3]},
        {"b": np.array(30), "a": [1.5]},
        X[["b", "a"]].iloc[0],
        pd.Series({"note": "text", "b": 30, "a": 1.5}),
        namedtuple("Row", "b a")(30, 1.5),
        X[["b", "a"]].to_records()[0],
        [[1.5, 30]],
    ],
)
def test_one_row(row):
    assert SCHEMA.encode(row).tolist() == [[1.5, 30]]


def test_a_single_value_repeats_beside_a_column():
    assert SCHEMA.encode({"a": 5, "b": [1, 2]}).tolist() == [[5, 1], [5, 2]]


def test_integer_labels_are_names():
    table = pd.DataFrame(np.arange(9.0).reshape(3, 3))
    schema = read_sample(table, Y).schema
    np.testing.assert_array_equal(schema.encode(table[[2, 0, 1]]), table)
    assert schema.encode(table[[2, 0, 1]].iloc[1]).tolist() == [[3, 4, 5]]
    with pytest.raises(ValueError, match="missing columns"):
        read_sample(table.to_numpy(), Y).schema.encode(table)
    with pytest.raises(ValueError, match="missing columns"):
        read_sample(table[[0, 1]], Y).schema.encode(table[0])


def test_one_column():
    schema = read_sample(X["a"], Y).schema
    assert (schema.names, schema.named) == (("a",), True)
    for same in (X["a"], X, [1.5, 2, 3], X[["a"]].to_numpy(), pd.Index(X["a"])):
        assert schema.encode(same).tolist() == [[1.5], [2], [3]]
    assert schema.encode(4).tolist() == [[4]]
    for other in (X["b"], pd.Index(X["b"]), pd.Series({"b": 1.0}), X[["b"]].iloc[0]):
        with pytest.raises(ValueError, match=r"missing columns.*'a'"):
            schema.encode(other)


def test_bare_inputs_go_by_position():
    schema = read_sample(X.to_numpy().tolist(), Y).schema
    assert (schema.names, schema.named) == (("x0", "x1"), False)
    assert schema.encode({"x1": 2, "x0": 1}).tolist() == [[1, 2]]
    with pytest.raises(ValueError, match=r"3 columns.*fitted on 2"):
        schema.encode(np.ones((2, 3)))
    with pytest.raises(ValueError, match=r"one row as \[row\]"):
        schema.encode([1, 2])


MIXED = {"n": [1, None, 3, 3], "g": ["u", "v", None, "v"], "yes": [True, None, False, True]}


@pytest.mark.parametrize(
    "hold", [pl.DataFrame, pa.table, lambda d: pd.DataFrame(d).convert_dtypes()]
)
def test_other_libraries_nulls_and_text_read_as_pythons_do(hold):
    ours, theirs = read_sample(MIXED, [1, 2, 3, 5]), read_sample(hold(MIXED), [1, 2, 3, 5])
    assert theirs.schema == ours.schema
    assert [column.gaps for column in ours.schema.columns] == [1, 1, 1]
    np.testing.assert_array_equal(theirs.X, ours.X)


def test_other_libraries_can_declare_and_order_categories():
    codes = pa.table({"g": pa.array([1, 2, 2]).dictionary_encode()})
    assert read_sample(codes, Y).schema.names == ("[g=2]", "[g=1]")
    sizes = pl.Series("size", ["large", "small", "small"], pl.Enum(["small", "medium", "large"]))
    assert read_sample(sizes, pl.Series("y", Y)).schema.column("size").shown == ("small", "large")
    ranked = pa.DictionaryArray.from_arrays([1, 0, 0], ["small", "large"], ordered=True)
    assert read_sample(pa.table({"g": ranked}), Y).schema.column("g").shown == ("small", "large")


def test_names_label_an_array():
    assert read_sample(X.to_numpy(), Y, names=["a", "b"]).schema == SCHEMA
    with pytest.raises(ValueError, match="1 names, but X has 2"):
        read_sample(X.to_numpy(), Y, names=["a"])
    with pytest.raises(ValueError, match="names of its own"):
        read_sample(X, Y, names=["b", "a"])


def test_a_masked_cell_and_an_absent_key_are_gaps():
    for table in (
        np.ma.masked_equal([1, -99, 3], -99),
        np.ma.array(X[["a"]].to_records(index=False), mask=[(0,), (1,), (0,)]),
        [{"a": 1}, {}, {"a": 3}],
    ):
        assert read_sample(table, Y).X[:, 1].tolist() == [0, 1, 0]


def test_a_mixed_list_keeps_its_numbers():
    data = read_sample([[1.5, "u"], [2, "v"], [3, "v"]], Y)
    assert data.schema.names == ("x0", "[x1=v]", "[x1=u]")
    assert data.X.tolist() == [[1.5, 0, 1], [2, 1, 0], [3, 1, 0]]


@pytest.mark.parametrize("empty", [[], np.empty((0, 2)), X[:0], {"a": [], "b": []}])
def test_no_rows_give_an_empty_result_but_no_fit(empty):
    assert SCHEMA.encode(empty).shape == (0, 2)
    with pytest.raises(ValueError, match="no rows"):
        read_sample(empty, [])


def test_duplicates_among_extra_columns_are_ignored():
    extra = pd.concat([X, X[["a", "b"]].set_axis(["c", "c"], axis=1)], axis=1)
    np.testing.assert_array_equal(SCHEMA.encode(extra), X)


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        (X.set_axis(["a", "a"], axis=1), ValueError, "duplicate.*'a'"),
        ({1: Y, "1": Y}, ValueError, "duplicate.*'1'"),
        ({"a": X["a"], "b": X["b"][::-1]}, ValueError, "index of column 'b'.*9.*7"),
        ({"a": Y, "b": X["b"], "c": X["b"][::-1]}, ValueError, "index of column 'c'"),
        ({"a": Y, "b": [1, 2]}, ValueError, "'a' has 3 rows.*'b' has 2"),
        ({"a": np.ones((3, 2))}, ValueError, "'a' is itself a table"),
        ([{"a": 1}, [2], [3]], TypeError, "Some rows have column names"),
        ([[1, 2], [3], [4, 5]], ValueError, "differ in length"),
        (np.ones((3, 2, 2)), ValueError, "shape"),
        (np.ones((3, 0)), ValueError, "no columns"),
        (scipy.sparse.eye_array(3), TypeError, "toarray"),
        ("table.csv", TypeError, "read_csv"),
        ({1, 2, 3}, TypeError, "not set"),
        (None, TypeError, "not NoneType"),
    ],
)
def test_bad_tables_are_refused(bad, error, message):
    with pytest.raises(error, match=message):
        read_sample(bad, Y)
