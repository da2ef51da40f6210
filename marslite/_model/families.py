"""The families, and the coefficients of terms that are already chosen (chapter 12).

Least squares chooses the terms whatever the family. For a probability or a count, their sum is
then fitted again on the log-odds or log scale, with a ridge penalty on the standardised terms.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from marslite.basis import Array

TINY = 1e-300  # stands in for zero under a logarithm
MAX_LINK = 700.0  # the exponential of more than this overflows
MAX_ROUNDS = 200  # of Newton's method: ten are usual, and classes that separate need the most
CONVERGED = 1e-8  # a round that gains less than this share of the null deviance is the last
SETTLED = 0.02  # a penalty that changes by less than this share changes no prediction visibly
RIDGE_RANGE = (1e-6, 1e6)  # a chosen penalty, in units of the variance of y: from none to total
STRONGEST_START = 0.01  # the search for a penalty starts by shrinking a slope by at most this
CHARGE = 2.0  # a term that was searched for fits more noise than a given one, as in GCV


@dataclass(frozen=True)
class Family:
    """A kind of response, and the scale on which the terms add up to predict it."""

    name: str
    response_scale: str  # what `predict` returns
    link_scale: str  # what the sum of the terms is
    limits: tuple[float, float]  # of y
    link: Callable[[Array], Array] = field(repr=False)
    mean: Callable[[Array], Array] = field(repr=False)  # the inverse of `link`
    variance: Callable[[Array], Array] = field(repr=False)  # of y, given its mean
    deviance: Callable[[Array, Array], Array] = field(repr=False)  # of each row, from y and mean

    def __reduce__(self) -> tuple[Callable[[str], "Family"], tuple[str]]:
        return find_family, (self.name,)

    def to_scale(self, scale: str) -> Callable[[Array], Array]:
        """Return the function that turns a sum of terms into a result on this scale."""
        if scale not in ("response", "link"):
            raise ValueError(f'scale must be "response" or "link", not {scale!r}.')
        return np.asarray if scale == "link" else self.mean

    def check(self, y: Array) -> None:
        """Refuse a y that this family cannot have."""
        low, high = self.limits
        if len(outside := y[(y < low) | (y > high)]):
            raise ValueError(
                f'family="{self.name}" needs y from {low:g} to {high:g}, but {len(outside)} values '
                f"are outside that, such as {outside[0]:g}. Correct them, or leave out family."
            )


def _exp(z: Array) -> Array:
    return np.exp(np.minimum(z, MAX_LINK))


def _surprise(y: Array, mean: Array) -> Array:
    """Return y log(y / mean), which is 0 where y is."""
    result: Array = y * (np.log(y + TINY) - np.log(mean + TINY))
    return result


GAUSSIAN = Family(
    "gaussian",
    "prediction",
    "prediction",
    (-np.inf, np.inf),
    link=lambda mean: mean,
    mean=lambda z: z,
    variance=np.ones_like,
    deviance=lambda y, mean: (y - mean) ** 2,
)
BINOMIAL = Family(
    "binomial",
    "probability",
    "log odds",
    (0.0, 1.0),
    link=lambda mean: np.log(mean / (1 - mean)),
    mean=lambda z: 1 / (1 + _exp(-z)),
    variance=lambda mean: mean * (1 - mean),
    deviance=lambda y, mean: 2 * (_surprise(y, mean) + _surprise(1 - y, 1 - mean)),
)
POISSON = Family(
    "poisson",
    "mean count",
    "log mean count",
    (0.0, np.inf),
    link=np.log,
    mean=_exp,
    variance=lambda mean: mean,
    deviance=lambda y, mean: 2 * (_surprise(y, mean) - y + mean),
)
FAMILIES = {family.name: family for family in (GAUSSIAN, BINOMIAL, POISSON)}


def find_family(name: str) -> Family:
    """Return the family of this name."""
    if not isinstance(name, str) or name not in FAMILIES:
        raise ValueError(f'family must be "gaussian", "binomial" or "poisson", not {name!r}.')
    return FAMILIES[name]


@dataclass(frozen=True, eq=False)
class Fit:
    """Coefficients on the link scale, their deviance on the training rows, and their penalty."""

    coef: Array
    deviance: float
    ridge: float


def standardise(B: Array, weights: Array) -> tuple[Array, Array]:
    """Return Z, which is B with terms of mean 0 and spread 1, and U, for which B @ U is Z."""
    centre = weights @ B / weights.sum()
    centre[0] = 0  # the intercept stays as it is
    Z = np.subtract(B, centre, order="F")
    spread = np.sqrt(weights @ Z**2 / weights.sum())
    Z /= spread
    U = np.diag(1 / spread)
    U[0] -= centre / spread
    return Z, U


def fit_path(
    family: Family,
    B: Array,
    y: Array,
    subsets: Sequence[Sequence[int]],
    weights: Array | None = None,
    ridge: float | None = None,
) -> list[Fit]:
    """Fit each subset of B's columns, all of which start with the intercept.

    Each minimises deviance + ridge * (the sum of the squared standardised slopes). By default the
    data chooses `ridge`. The weights have mean 1.
    """
    weights = np.ones(len(y)) if weights is None else weights
    if y.min() == y.max() and y[0] in family.limits:
        raise ValueError(f'y is {y[0]:g} on every row, so family="{family.name}" has no fit.')
    Z, U = standardise(B, weights)
    z = np.full(len(y), family.link(weights @ y / weights.sum()))
    fits: list[Fit] = []
    for subset in map(list, subsets):  # each starts from the answer before, which is close
        start = ridge or (fits[-1].ridge if fits else np.inf)
        fit, z = _newton(family, Z[:, subset], y, weights, z, start, choose=ridge is None)
        fits.append(replace(fit, coef=U[np.ix_(subset, subset)] @ fit.coef))
    return fits


def likeliest_ridge(freedom: float, squares: float, noise: float, unit: float) -> float:
    """Return a better penalty, from the slopes' degrees of freedom and their sum of squares.

    A penalty amounts to a belief about the typical size of a slope. The belief that makes the data
    likeliest agrees with the slopes that it leads to, so repeating this settles on it.
    """
    return unit * float(np.clip(CHARGE * noise * freedom / (unit * squares + TINY), *RIDGE_RANGE))


def _newton(
    family: Family, Z: Array, y: Array, weights: Array, z: Array, ridge: float, choose: bool
) -> tuple[Fit, Array]:
    """Fit the standardised terms, starting from the sums z. Return the new sums too."""
    average = np.full(len(y), weights @ y / weights.sum())
    deviance, unit = weights @ family.deviance(y, average), float(family.variance(average)[0])
    slopes = np.r_[0.0, np.ones(Z.shape[1] - 1)]  # the intercept is not penalised
    beta, close = (1 - slopes) * family.link(average[:1]), CONVERGED * (deviance + unit)
    if choose:  # a penalty that starts by flattening the slopes would find no reason to fall
        ridge = min(ridge, unit * len(y) * STRONGEST_START)
    for rounds in range(MAX_ROUNDS):
        mean, before = family.mean(z), deviance + ridge * slopes @ beta**2
        curvature = weights * family.variance(mean)
        rooted = Z * np.sqrt(curvature)[:, None]
        inverse = np.linalg.inv(rooted.T @ rooted + np.diag(ridge * slopes))
        full = inverse @ (Z.T @ (curvature * z + weights * (y - mean))) - beta
        for share in 0.5 ** np.arange(MAX_ROUNDS):  # a full step can overshoot
            trial = beta + share * full
            z = Z @ trial
            deviance = weights @ family.deviance(y, family.mean(z))
            if (gain := before - deviance - ridge * slopes @ trial**2) >= -close:
                break
        beta, better = trial, ridge
        if choose and len(beta) > 1:
            freedom = slopes @ (1 - ridge * inverse.diagonal())
            # Real counts vary more than Poisson's law says, so measure their noise.
            noise = float(deviance / max(len(y) - freedom - 1, 1)) if family is POISSON else 1.0
            better = likeliest_ridge(freedom, slopes @ beta**2, noise, unit)
        if abs(better - ridge) > SETTLED * ridge:
            ridge = better
        elif rounds and gain <= close:
            break
    return Fit(beta, float(deviance), ridge), z
