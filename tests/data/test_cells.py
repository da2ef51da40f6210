"""A column is read as numbers or as categories, or refused with its name and the cause."""

import datetime
import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from marslite._data.sample import read_sample


def read(cells):
    return read_sample({"c": cells}, np.arange(len(cells)))


@pytest.mark.parametrize(
    "cells",
    [
        *(
            pd.Series([1, 0, 1]).astype(dtype)
            for dtype in ("uint8", "float32", "bool", "Int64", "Float32", "boolean", "object")
        ),
        pd.Series([True, False, np.True_], dtype=object),
        pd.Series([1.0, 0.0, 1.0], dtype=object),
        pd.Series(pd.arrays.SparseArray([1, 0, 1])),
        [Decimal("1.0"), 0, Fraction(1)],
        np.ma.array([1, 0, 1]),
    ],
)
def test_numbers_of_any_type(cells):
    data = read(cells)
    assert data.X.dtype == np.float64
    assert data.X.tolist() == data.schema.encode({"c": cells}).tolist() == [[1], [0], [1]]


@pytest.mark.parametrize(
    "labels",
    [
        ["1st", "2nd", "3rd"],
        ["A1", "A2", "B1"],
        ["1Fam", "Duplex", "Twnhs"],
        ["2WD", "4WD", "AWD"],
        ["placebo", "10 mg", "20 mg"],
        ["$0-$25k", "$25k-$50k", "$50k+"],
        ["0", "1", "2", "3+"],
        ["2", "4", "more"],
        ["2024-03", "2024-04"],
        [f"{hour}:00" for hour in range(24)],
        [f"town {k}" for k in range(200)],
        ["<18", "18-25", "65+"],
        ["<1l", "1-1.5l", "1.5-2l", ">2l"],
        ["2-door", "4-door"],
        ["1. Single", "2. Married"],
        ["3M", "Apple", "IBM"],
        ["Jan", "May", "March"],
        ["Market 1", "Decile 2"],
        ["NA", "EU", "nan", "inf"],
        ["A", "A+", "A-", "A*"],
        ["C", "C#", "C++"],
        [".", ",", "u"],
        ["Zürich", "東京", "a=b]"],
    ],
)
def test_ordinary_labels_are_categories(labels):
    assert read(labels * 3).schema.columns[0].levels == tuple(labels)


@pytest.mark.parametrize(
    "template",
    ["{}", "{},5", "{},200.50", "{} 200", "{}%", "${}", "-€{}", "{} kg", "<{}", "2024-03-{:02}"],
)
def test_many_numbers_as_text_are_refused_unless_declared_categories(template):
    cells = [template.format(k) for k in range(1, 31)] * 3
    with pytest.raises(ValueError, match=r"'c' .* stored as text.*to_numeric"):
        read(cells)
    assert len(read(pd.Categorical(cells)).schema.columns[0].levels) == 30


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ([*map(str, range(500)), "n/a"], ValueError, "numbers stored as text.*'n/a'"),
        ([1.5, "n/a", 2], ValueError, "text, such as 'n/a'"),
        (pd.date_range("2024", periods=3), ValueError, "dates.*2024-01-01"),
        (pd.date_range("2024", periods=3, tz="UTC"), ValueError, "dates"),
        (pd.period_range("2024", periods=3, freq="M"), ValueError, "dates"),
        (np.array([1, 2], dtype="m8[ns]"), ValueError, "total_seconds"),
        ([datetime.date(2024, 1, 1)] * 2, ValueError, "dates"),
        ([1 + 2j, 3], TypeError, "complex"),
        (pd.Series([[1], [2]]), TypeError, "several values"),
        ([2**60 + 1, 5], ValueError, "lose digits"),
        (pd.Series([-(2**53) - 1, 5], dtype="Int64"), ValueError, "lose digits"),
        ([10**400, 5], ValueError, "lose digits"),
        ([f"id{k}" for k in range(20)], ValueError, "20 different values.*'id0'.*identifier"),
        (["1", "2", "?"] * 9, ValueError, r"numbers stored as text.*'\?'"),
        (["1.5", "2.5", "unknown"] * 9, ValueError, "numbers stored as text.*'unknown'"),
        ([1, np.inf], ValueError, "infinite"),
        (["Male", "male", "female"], ValueError, "'Male' and 'male'"),
        (["loam", "loam.", "clay"], ValueError, "'loam' and 'loam.'.*punctuation"),
        (["loam", '"loam"', "clay"], ValueError, "differ only"),
        (["silty clay", "silty-clay"], ValueError, "differ only"),
        (["silty clay", "silty_clay"], ValueError, "differ only"),
        (["loam", "loam\u200b"], ValueError, "differ only"),
    ],
)
def test_other_cells_are_refused(cells, error, message):
    with pytest.raises(error, match=f"Column 'c'.*{message}"):
        read(cells)


@pytest.mark.parametrize(
    "cells",
    [
        [1, None, np.nan],
        [1, " ", ""],
        ["u", "\t", None],
        ["u", np.nan, pd.NA],
        [True, None, None],
        pd.array([1, None, None], dtype="Int64"),
        pd.Categorical(["u", None, " "]),
    ],
)
def test_blank_cells_are_missing(cells):
    sample = read(cells)
    assert (sample.schema.names[-1], sample.X[:, -1].tolist()) == ("[c missing]", [0, 1, 1])


@pytest.mark.parametrize(
    "X",
    [
        [10**400, 5],
        [{"c": 10**400}, {"c": 5}],
        {"c": {0: 10**400, 1: 5}},
        {"c": 10**400, "d": [1, 2]},
        {"c": pd.Series([10**400, 5], dtype=object)},
    ],
)
def test_a_number_too_large_for_a_float_is_refused_in_any_container(X):
    with pytest.raises(ValueError, match="lose digits"):
        read_sample(X, [1, 2])


def test_large_numbers_that_lose_nothing_are_kept():
    assert read([2**60, 5]).X.tolist() == [[2**60], [5]]
    assert read([1e300, 5]).X.tolist() == [[1e300], [5]]


def test_surrounding_spaces_and_bytes_make_no_new_level():
    clean = read(["u", "v", "u"])
    assert read([" u", "v", "u "]).schema == read(np.array([b"u", b"v", b"u"])).schema
    assert read([" u", "v", "u "]).schema == clean.schema
    assert clean.schema.encode([" v "]).tolist() == [[0, 1]]


def test_an_accent_is_the_same_however_it_is_stored():
    assert read(["caf\u00e9", "cafe\u0301"]).schema.columns[0].levels == ("caf\u00e9",)


def test_declared_codes_match_in_any_type_and_unused_levels_are_dropped():
    schema = read(pd.Categorical([1, 2, 2], categories=[3, 2, 1])).schema
    assert schema.names == ("[c=2]", "[c=1]")
    for one in (1, 1.0, "1", np.float32(1), pd.Categorical([1.0], categories=[9.0, 1.0])):
        assert schema.encode({"c": one}).tolist() == [[0, 1]]
    with pytest.warns(UserWarning, match=r"'c' has levels not seen in training: '3'"):
        assert schema.encode({"c": 3}).tolist() == [[2 / 3, 1 / 3]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("levels", "dtypes"),
    [([0.1, 0.123456789], ["float32", "float64"]), ([0, 1], ["bool", "int8", "float32"])],
)
def test_a_level_is_the_same_in_any_numeric_dtype(levels, dtypes):
    for trained, asked in itertools.product(dtypes, repeat=2):
        schema = read(pd.Categorical(np.array(levels, trained))).schema
        assert schema.encode(np.array(levels, asked)).tolist() == [[1, 0], [0, 1]]


def test_levels_are_shown_in_their_own_order():
    sizes = pd.Categorical(["L", "S", "M", "M"], categories=["S", "M", "L", "XL"], ordered=True)
    assert read(sizes).schema.columns[0].shown == ("S", "M", "L")
    assert read(list(sizes)).schema.columns[0].shown == ("L", "M", "S")
    assert read(pd.Categorical([10, 2, 2, 1])).schema.columns[0].shown == ("1", "2", "10")
    np.testing.assert_array_equal(read(sizes).X, read(list(sizes)).X)


def test_a_numeric_column_stays_numeric_at_prediction():
    schema = read([1, 2, 3]).schema
    assert schema.encode(pd.Categorical([30, 10])).tolist() == [[30], [10]]
    with pytest.raises(ValueError, match="'c' holds text, such as '1,5'"):
        schema.encode(["1,5"])
