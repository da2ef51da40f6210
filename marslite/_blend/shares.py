"""Decide how much of each model goes into a blend, and add the models up."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from marslite._model.families import Family
from marslite.basis import Array, Term

STEPS = 20  # shares go in twentieths: the error changes little between those
MEMBERS_KEEP = 5  # twentieths. Their out-of-bag error is gloomy, and they are the safest part
FEE = 1  # in noise variances, for each ridge model: about what its share would gain by luck


def best_shares(family: Family, y: Array, weights: Array, unseen: Array) -> tuple[Array, float]:
    """Return the shares with the lowest error on rows that the parts have not seen, and that error.

    `unseen` has each part's sums on those rows, the members' first. They win a tie.
    """
    spare = STEPS - MEMBERS_KEEP
    others = (c for c in product(range(spare + 1), repeat=len(unseen) - 1) if sum(c) <= spare)
    choices = np.array([[STEPS - sum(each), *each] for each in others]) / STEPS
    errors = np.array([family.deviance(y, family.mean(c @ unseen)) @ weights for c in choices])
    fees = FEE * np.count_nonzero(choices[:, 1:], axis=1)
    best = np.argmin(errors * (len(y) + fees))  # the noise variance is about the error over len(y)
    return choices[best], float(errors[best] / (weights.sum() or 1))


def merge(terms: Iterable[Term], coef: Iterable[float]) -> tuple[tuple[Term, ...], Array]:
    """Return each term once, with the sum of its coefficients."""
    total: dict[Term, float] = defaultdict(float)
    for term, value in zip(terms, coef, strict=True):
        in_order = sorted(term.factors, key=lambda factor: factor.column)  # a*b is b*a
        total[Term(tuple(in_order))] += value
    return tuple(total), np.array(list(total.values()))
