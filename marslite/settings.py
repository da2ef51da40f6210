"""The settings of a fit, and the checks on them."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

MAX_SHARE = 0.15  # at 0.5, wild predictions on skewed tables were still common
NARROW = 15  # up to this many columns, the usual penalties of 2 and 3 do as well as any
WIDTH_PENALTY = 3  # times ln(columns / NARROW): enough to select the intercept on pure noise


@dataclass(frozen=True)
class Settings:
    """How to fit. `marslite.fit` says what each setting means; None stands for its default."""

    degree: int = 1
    max_terms: int | None = None
    penalty: float | None = None
    min_gain: float | None = None
    min_span: int | None = None
    end_span: int | None = None
    prune: bool = True
    textbook: bool = False
    max_share: float | None = None

    def __post_init__(self) -> None:
        if self.degree is None:
            raise TypeError("degree must be a whole number of at least 1, not None.")
        for name in ("degree", "max_terms", "min_span", "end_span"):
            self._check(name, int, 1, math.inf, "a whole number of at least 1")
        self._check("penalty", float, 0, math.inf, "a finite number of at least 0")
        self._check("min_gain", float, 0, 1, "a share of the variation in y, from 0 to below 1")
        self._check("max_share", float, math.ulp(0), 1 + math.ulp(1), "above 0 and at most 1")
        for name in ("prune", "textbook"):
            if getattr(self, name) not in (True, False):
                raise TypeError(f"{name} must be True or False, not {getattr(self, name)!r}.")
            object.__setattr__(self, name, bool(getattr(self, name)))
        for name in ("min_gain", "min_span", "end_span", "max_share"):
            if self.textbook and getattr(self, name) is not None:
                raise ValueError(f"Textbook MARS has no {name}. Leave out {name} or textbook=True.")

    def _check(self, name: str, kind: type, low: float, high: float, wanted: str) -> None:
        value = getattr(self, name)
        if value is None:
            return
        if isinstance(value, bool) or not isinstance(value, Integral if kind is int else Real):
            raise TypeError(f"{name} must be {wanted}, not {value!r}.")
        if not low <= kind(value) < high:
            raise ValueError(f"{name} must be {wanted}, not {value}.")
        object.__setattr__(self, name, kind(value))  # a NumPy scalar becomes a plain number

    def term_limit(self, n_columns: int) -> int:
        """Return max_terms, which by default grows with the number of columns."""
        return self.max_terms or min(200, max(20, 2 * n_columns)) + 1

    def knot_penalty(self, n_columns: int) -> float:
        """Return the penalty. By default it is higher when the search has more to choose from."""
        if self.penalty is not None:
            return self.penalty
        usual = 2.0 if self.degree == 1 or self.cautious else 3.0  # products pay a fee, or 1 more
        if self.textbook or n_columns <= NARROW:
            return usual
        return usual + WIDTH_PENALTY * math.log(n_columns / NARROW)  # as the best lucky gain grows

    @property
    def share_limit(self) -> float:
        """The most of a product's sum of squares that one row may hold without good reason."""
        return self.max_share or MAX_SHARE

    @property
    def cautious(self) -> bool:
        """Whether products pay a fee, and steps that rest on a few rows are passed over."""
        return self.degree > 1 and self.share_limit < 1 and not self.textbook

    @property
    def default_spans(self) -> bool:
        """Whether both spans were left to their formulas."""
        return self.min_span is None and self.end_span is None and not self.textbook

    @property
    def gain_limit(self) -> float:
        """The share of TSS below which a step may count as small."""
        if self.min_gain is not None:
            return self.min_gain
        return 0.0 if self.textbook else 0.001
