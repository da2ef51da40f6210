"""Chapter 2's checks accept right answers and say what is wrong with plausible ones."""

import itertools

import numpy as np
import pytest

from marslite.exercises import ch02
from marslite.splines import tensor_basis


def pairwise(matrices):
    singles = [B[:, 1:] for B in matrices]
    pairs = [tensor_basis([b, a]) for a, b in itertools.combinations(singles, 2)]
    return np.column_stack([*pairs, *singles, matrices[0][:, 0]])


def pairwise_with_repeats(matrices):
    return np.hstack([tensor_basis(pair) for pair in itertools.combinations(matrices, 2)])


def rss(B, y):
    return np.sum((y - B @ np.linalg.lstsq(B, y)[0]) ** 2)


def scores(B, y):
    return np.array([rss(B[:, [0, m]], y) for m in range(1, B.shape[1])])


def best_product(B, y):
    return 1 + scores(B, y).argmin()


def best_without_the_ones(B, y):
    return min(range(1, B.shape[1]), key=lambda m: rss(B[:, [m]], y))


def largest_coefficient(B, y):
    return max(range(1, B.shape[1]), key=lambda m: abs(np.linalg.lstsq(B[:, [0, m]], y)[0][1]))


def most_correlated(B, y):
    return 1 + np.corrcoef(y, B[:, 1:].T)[0, 1:].argmax()


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        (ch02.check_corner, (6, 4)),
        (ch02.check_pair_counts, (45, 900, 946)),
        (ch02.check_pairwise, (pairwise,)),
        (ch02.check_best_product, (best_product,)),
    ],
)
def test_right_answers_pass(check, answer, capsys):
    check(*answer)
    assert capsys.readouterr().out == "Correct.\n"


@pytest.mark.parametrize(
    ("check", "answer", "advice"),
    [
        (ch02.check_corner, (7, 3), "twice"),
        (ch02.check_corner, (4, 6), "rise as much"),
        (ch02.check_corner, (6, 10), "makes up only"),
        (ch02.check_pair_counts, (54, 1296, 1351), "other than the constant"),
        (ch02.check_pair_counts, (45, 1800, 1846), "each pair once"),
        (ch02.check_pair_counts, (45, 900, 945), "no column"),
        (ch02.check_pairwise, (pairwise_with_repeats,), "repeated"),
        (
            ch02.check_pairwise,
            (lambda matrices: pairwise(matrices)[:, 1:],),
            "two columns are missing",
        ),
        (
            ch02.check_pairwise,
            (lambda matrices: pairwise(matrices)[:, :-1],),
            "intercept is missing",
        ),
        (ch02.check_pairwise, (tensor_basis,), "more than two"),
        (ch02.check_best_product, (best_without_the_ones,), "with the ones"),
        (ch02.check_best_product, (largest_coefficient,), "largest coefficient"),
        (ch02.check_best_product, (most_correlated,), "falls as y rises"),
        (ch02.check_best_product, (lambda B, y: 1 + scores(B, y).argmax(),), "highest RSS"),
        (ch02.check_best_product, (lambda B, y: scores(B, y).min(),), "whole number"),
        (ch02.check_best_product, (lambda B, y: B[:, best_product(B, y)],), "whole number"),
        (ch02.check_best_product, (lambda B, y: 1,), "another term"),
        (ch02.check_best_product, (lambda B, y: best_product(B, y) - 1,), "one short"),
    ],
)
def test_wrong_answers_get_advice(check, answer, advice, capsys):
    check(*answer)
    verdict = capsys.readouterr().out
    assert verdict.startswith("Not quite")
    assert advice in verdict
