"""The published results of R's earth on the ozone data, and textbook MARS beside them."""

import pytest

import marslite
from marslite.datasets import load_ozone

X, y = load_ozone()


@pytest.mark.parametrize(
    ("columns", "degree", "selected", "grown", "gcv", "rss"),
    [
        (X.columns, 1, 12, 20, 14.61003753, 4172.670991),
        (X.columns, 2, 12, 21, 13.38500835, 3687.052652),
        (["wind", "humidity", "temp"], 2, 8, 17, 19.76501322, 5811.647587),
    ],
)
def test_the_three_fits(columns, degree, selected, grown, gcv, rss):
    model = marslite.fit(X[columns], y, degree=degree, max_share=1)
    assert (len(model.terms), len(model.forward.terms)) == (selected, grown)
    assert (round(model.gcv, 8), round(model.rss, 6)) == (gcv, rss)
    assert ((y - model.predict(X)) ** 2).sum() == pytest.approx(rss)


def test_textbook_mars():
    model = marslite.fit(X, y, textbook=True)
    assert (len(model.terms), len(model.forward.terms)) == (14, 19)
    assert round(model.gcv, 8) == 14.50294812


def test_the_order_of_the_knots():
    steps = marslite.fit(X, y).forward.steps
    assert ", ".join(f"{X.columns[step.column]} {step.knot:g}" for step in steps) == (
        "temp 58, ibh 1105, doy 96, dpg 10, vis 150, vh 5860, doy 158, humidity 54, wind 3, ibt 120"
    )
    assert [len(step.terms) for step in steps] == [2, 2, 2, 2, 2, 2, 1, 2, 2, 2]


def test_the_summary():
    assert marslite.fit(X, y).summary().splitlines() == [
        "term            coefficient",
        "intercept        14.1595171",
        "h(temp-58)        0.2791320",
        "h(1105-ibh)      -0.0033837",
        "h(doy-96)         0.0406468",
        "h(96-doy)        -0.1105145",
        "h(dpg-10)        -0.0991581",
        "h(150-vis)        0.0231881",
        "h(5860-vh)       -0.0137728",
        "h(doy-158)       -0.0836732",
        "h(54-humidity)   -0.1349547",
        "h(wind-3)        -0.3377222",
        "h(ibt-120)        0.0326330",
        "",
        "Selected 12 of 20 terms, and 9 of 9 columns",
        "Columns used: " + ", ".join(X.columns),
        "The forward pass stopped because it took the 10 steps that max_terms = 21 allows",
        "Terms: the intercept, 11 of degree 1",
        "GCV 14.61004   RSS 4172.671   GCV R2 0.7730502   R2 0.8023874",
    ]


def test_importance():
    assert list(marslite.fit(X, y).importance().round(1).itertuples(name=None)) == [
        ("temp", 11, 100.0, 100.0),
        ("humidity", 8, 32.0, 34.8),
        ("dpg", 8, 32.0, 34.8),
        ("doy", 8, 32.0, 34.8),
        ("vh", 7, 31.6, 33.9),
        ("ibh", 5, 27.3, 29.9),
        ("vis", 5, 15.3, 19.3),
        ("ibt", 4, 7.9, 13.6),
        ("wind", 2, 5.3, 9.4),
    ]
