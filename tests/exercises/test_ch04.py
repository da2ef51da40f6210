"""Chapter 4's checks name what is wrong with plausible answers. The solutions are right ones."""

import numpy as np
import pytest

from marslite.basis import hinge
from marslite.exercises import ch04

X = np.arange(21.0)


def residual(x, y, knots, line=1):
    B = np.column_stack([np.ones(len(x)), line * x, *(hinge(x - t) for t in knots)])
    return y - B @ np.linalg.lstsq(B, y)[0]


def ranked(x, y, others=(), line=1):
    return sorted(x, key=lambda t: np.sum(residual(x, y, [*others, t], line) ** 2))


def greedy(x, y, n_knots, line=1):
    knots = []
    for _ in range(n_knots):
        knots.append(ranked(x, y, knots, line)[0])
    return knots


def frozen(x, y, n_knots):
    knots = []
    for _ in range(n_knots):
        knots.append(ranked(x, y)[0])
        y = residual(x, y, knots[-1:])
    return knots


def sweeps(rounds, line=1, place=0):
    def polish(x, y, knots):
        for k in [*range(len(knots))] * rounds:
            knots[k] = ranked(x, y, knots[:k] + knots[k + 1 :], line)[place]
        return knots

    return polish


@pytest.mark.parametrize(
    ("check", "answer", "verdict"),
    [
        (ch04.check_slots, (7, 12), "every step uses two"),
        (ch04.check_slots, (6, 13), "only one term"),
        (ch04.check_slots, (6, 9), "count the intercept"),
        (ch04.check_greedy_knots, (frozen,), "fit all coefficients"),
        (ch04.check_greedy_knots, (lambda x, y, k: ranked(x, y)[:k],), "ranked the knots once"),
        (ch04.check_greedy_knots, (lambda x, y, k: sorted(greedy(x, y, k)),), "order chosen"),
        (ch04.check_greedy_knots, (lambda x, y, k: greedy(x, y, k, line=0),), "x itself"),
        (ch04.check_greedy_knots, (lambda x, y, k: ranked(x, y)[:1] * k,), "keep each winner"),
        (ch04.check_polish, (sweeps(1),), "repeat until"),
        (ch04.check_polish, (sweeps(15, line=0),), "upper hinges alone"),
        (ch04.check_polish, (sweeps(1, place=-1),), "fit worse"),
        (ch04.check_polish, (lambda x, y, knots: ranked(x, y)[:1] * len(knots),), "one place"),
        (ch04.check_polish, (lambda x, y, knots: knots,), "no knot moved"),
        (ch04.check_gain_by_hand, (1.2, 14.4), "take away its mean"),
        (ch04.check_gain_by_hand, (2, 2), "fall in the RSS"),
        (ch04.check_gain_by_hand, (2, 144), "divide by the novelty"),
        (ch04.check_trap, (abs(X - 10),), "leave only"),
        (ch04.check_trap, (np.sin(X),), "exactly"),
        (ch04.check_trap, (np.ones(21),), "not constant"),
    ],
)
def test_a_wrong_answer_is_told_why(check, answer, verdict, capsys):
    check(*answer)
    printed = capsys.readouterr().out
    assert printed.startswith("Not quite")
    assert verdict in printed
