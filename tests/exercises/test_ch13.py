"""Chapter 13's checks name what is wrong with plausible answers. The notebook runs right ones."""

import numpy as np
import pytest

from marslite import fit
from marslite.exercises import ch13
from marslite.intervals import conformal_half_width


def clip_the_predictions(model, train, new):
    fitted = model.predict(train)
    return model.predict(new).clip(fitted.min(), fitted.max())


def clip_only_above(model, train, new):
    return model.predict(new.clip(upper=train.max(), axis=1))


def each_at_degree_one(X, y, new, samples, degree):
    return np.array([fit(X.iloc[rows], y.iloc[rows]).predict(new) for rows in samples])


def ignore_the_scales(residuals, scales, new_scales, level):
    return conformal_half_width(residuals, level) * new_scales


def use_a_plain_quantile(residuals, scales, new_scales, level):
    return np.quantile(abs(residuals) / scales, level) * new_scales


@pytest.mark.parametrize(
    ("check", "answers", "verdict"),
    [
        (ch13.check_by_hand, [8, 99], "count the new row"),
        (ch13.check_by_hand, [9, 100], "smallest N"),
        (ch13.check_predict_clipped, [clip_the_predictions], "its own training range"),
        (ch13.check_predict_clipped, [clip_only_above], "low end"),
        (ch13.check_bagged, [each_at_degree_one], "one prediction for each row"),
        (ch13.check_bagged, [lambda *given: each_at_degree_one(*given).mean(0)], "given degree"),
        (ch13.check_half_widths, [ignore_the_scales], "divide each residual"),
        (ch13.check_half_widths, [use_a_plain_quantile], "np.quantile"),
        (ch13.check_half_widths, [lambda r, s, new, level: np.sort(r / s)[8] * new], "signs"),
        (ch13.check_half_widths, [lambda r, s, new, level: max(abs(r / s)) * new], "from 0"),
    ],
)
def test_a_wrong_answer_is_explained(check, answers, verdict, capsys):
    check(*answers)
    said = capsys.readouterr().out
    assert said.startswith("Not quite") and verdict in said


@pytest.mark.parametrize("as_frame", [True, False])
def test_a_function_gets_the_kind_of_table_that_it_was_written_for(as_frame, capsys):
    def clipped(model, train, new):
        assert hasattr(train, "iloc") == hasattr(new, "iloc") == as_frame
        return model.predict(np.asarray(new).clip(*np.percentile(train, [0, 100], axis=0)))

    def bagged(X, y, new, samples, degree):
        X, y = (X.iloc, y.iloc) if as_frame else (X, y)
        return np.mean([fit(X[i], y[i], degree=degree).predict(new) for i in samples], axis=0)

    ch13.check_predict_clipped(clipped, as_frame=as_frame)
    ch13.check_bagged(bagged, as_frame=as_frame)
    assert capsys.readouterr().out == "Correct.\n" * 2
