"""The least-squares fits behind the passes, as QR factorisations (chapter 9 and appendix C)."""

from functools import cache

import numpy as np

from marslite.basis import Array, Index

ONE_ROUND = 0.2  # Gram-Schmidt hardly magnifies rounding error in a term with this share of novelty
RIDGE = (
    1e-12  # far above the rounding error of a dot product, and far below any novelty that counts
)


class Projection:
    """The fit of y on the terms so far. It starts with the intercept, and grows by Gram-Schmidt.

    The first `size` rows of `Q` are orthonormal and span the terms. Every vector in here is
    multiplied by `root`, the square root of the weights, so plain dot products are weighted ones.
    """

    def __init__(self, y: Array, weights: Array | None, capacity: int) -> None:
        self.n_rows, self.size = len(y), 0
        self.weights, capacity = weights, min(capacity, len(y))
        self.root = np.ones(len(y)) if weights is None else np.sqrt(weights)
        self.Q = np.empty((capacity, len(y)))
        self.R = np.zeros((capacity, capacity))  # the terms' coordinates along Q
        self.qy = np.zeros(capacity)  # y's coordinates along Q
        # Centring first keeps the digits of a y that is far from zero, or constant.
        centre = y[0] + np.average(y - y[0], weights=weights)
        self.residual = self.root * (y - centre)
        self.add(self.root, 0.0)
        self.qy[0] += centre * self.R[0, 0]
        self.tss: float = self.rss
        self.centred = self.residual.copy()

    @property
    def basis(self) -> Array:
        """A matrix that spans the same as the basis matrix."""
        return self.Q[: self.size].T

    def make_room(self, capacity: int) -> None:
        """Allow for this many terms."""
        extra = min(capacity, self.n_rows) - len(self.Q)
        old, self.Q = self.Q, np.empty((len(self.Q) + extra, self.n_rows))
        self.Q[: self.size] = old[: self.size]
        self.R, self.qy = np.pad(self.R, (0, extra)), np.pad(self.qy, (0, extra))

    def add(self, vector: Array, tolerance: float) -> bool:
        """Add a term, unless no more than the share `tolerance` of its sum of squares is new."""
        k, squares = self.size, vector.dot(vector)
        Q, rest, along = self.Q[:k], vector, np.zeros(k)
        for _ in range(2):  # a second round removes the rounding error of the first
            parts = Q.dot(rest)
            rest, along = rest - parts.dot(Q), along + parts
            if (novelty := rest.dot(rest)) <= tolerance * squares or k == len(self.Q):
                return False
            if novelty > ONE_ROUND * squares:
                break
        self.R[:k, k], self.R[k, k] = along, novelty**0.5
        q = np.divide(rest, self.R[k, k], out=self.Q[k])
        self.qy[k] = q.dot(self.residual)
        self.residual -= self.qy[k] * q
        self.rss = float(self.residual.dot(self.residual))
        self.size += 1
        return True

    def residual_of(self, vectors: Array) -> Array:
        """Return what the model cannot imitate of a vector, or of each row of a matrix."""
        return vectors - vectors @ self.basis @ self.basis.T

    def without_rows(self, rows: Index, terms: list[Array]) -> tuple[float, float]:
        """Try the model with extra `terms`, fitted without `rows`. The fit itself is not changed.

        Return the RSS on the other rows, and the sum of the squared misses on those left out.
        """
        # A term that is 1 on a single row leaves that row out, and its coefficient is the miss.
        extra = np.zeros((len(rows), self.n_rows))
        extra[range(len(rows)), rows] = 1
        extra = self.residual_of(np.vstack([extra, *(g / np.linalg.norm(g) for g in terms)]))
        coef = _solve(extra @ extra.T, extra @ self.residual)
        residual, misses = self.residual - coef @ extra, coef[: len(rows)]
        return float(residual @ residual), float(misses @ misses)

    def rss_of_lines(self, X: Array, columns: list[int]) -> list[float]:
        """Return the RSS of a linear regression on these columns: of y, and of the residual."""
        lines = X.T[columns]
        lines -= (lines.dot(self.root**2) / self.root.dot(self.root))[:, None]
        if self.weights is not None:
            lines *= self.root
        products = lines @ lines.T
        scale = np.sqrt(products.diagonal()[:, None]) + np.finfo(float).tiny ** 0.5
        along = np.array([lines.dot(self.centred), lines.dot(self.residual)]).T / scale
        explained = np.vecdot(along.T, _solve(products / scale / scale.T, along).T)
        return [self.tss - explained[0], self.rss - explained[1]]

    def triangle(self, size: int) -> Array:
        """Return R in [first `size` terms, y] = QR: all that least squares needs of the rows."""
        triangle = np.zeros((size + 1, size + 1))
        triangle[:size, :size] = self.R[:size, :size]
        triangle[:size, size] = self.qy[:size]
        triangle[size, size] = np.sqrt(self.rss + self.qy[size:] @ self.qy[size:])
        return triangle


class Triangle:
    """The fit of the last column of `data` on the others: their `coef` and their `novelty`."""

    def __init__(self, data: Array) -> None:
        self.size = k = data.shape[1] - 1
        self.R = np.zeros((k + 1, k + 1))
        self.R[: len(data)] = np.linalg.qr(data, mode="raw")[0].T[: k + 1]
        self.R *= _upper(1 << k.bit_length())[: k + 1, : k + 1]  # np.triu takes as long as the QR
        inverse = np.linalg.inv(self.R[:k, :k]).astype(float, copy=False)
        self.coef: Array = inverse.dot(self.R[:k, k])
        self.novelty: Array = 1 / np.vecdot(inverse, inverse)  # exercise 9.3

    def leading_rss(self) -> list[float]:
        """Return the RSS of the first term alone, of the first two, and so on."""
        left_over: list[float] = (self.R[:0:-1, -1] ** 2).cumsum()[::-1].tolist()
        return left_over

    def without(self, m: int) -> "Triangle":
        """Return the fit without term m."""
        return Triangle(np.concatenate([self.R[:, :m], self.R[:, m + 1 :]], axis=1))


def _solve(products: Array, along: Array) -> Array:
    """Solve the normal equations of vectors of length at most 1, which may be dependent."""
    return np.linalg.solve(products + RIDGE * np.eye(len(products)), along).astype(float)


@cache
def _upper(size: int) -> Array:
    return np.triu(np.ones((size, size)))
