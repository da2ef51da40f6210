"""A refit keeps every setting, and never drops weights or a restriction unasked."""

from dataclasses import replace

import pytest

from marslite import fit
from marslite.datasets import load_ozone
from marslite.explain import refit

X, y = load_ozone()


def test_only_the_changes_change():
    model = fit(X, y, penalty=5, min_span=3, linear=["temp"])
    again = refit(model, X, y, degree=2)
    assert again.settings == replace(model.settings, degree=2)
    assert again.terms == fit(X, y, penalty=5, min_span=3, linear=["temp"], degree=2).terms


@pytest.mark.parametrize(
    ("name", "value"), [("weights", X["doy"]), ("allowed", lambda names: "temp" not in names)]
)
def test_what_the_model_does_not_keep_must_be_given(name, value):
    model = fit(X, y, **{name: value})
    with pytest.raises(ValueError, match=f"Pass {name}= again"):
        refit(model, X, y)
    assert refit(model, X, y, **{name: value}).gcv == model.gcv
    assert refit(model, X, y, **{name: None}).gcv == fit(X, y).gcv
