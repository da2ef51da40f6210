"""The least-squares fits behind the passes, as QR factorisations (chapter 9 and appendix C)."""

from itertools import accumulate

import numpy as np

from marslite.basis import Array, Index

ONE_ROUND = 0.2  # Gram-Schmidt hardly magnifies rounding error in a term with this share of novelty
RIDGE = 1e-12  # far above a dot product's rounding error, and far below any novelty that counts
TINY = np.finfo(float).tiny ** 0.5  # stands in for the length of a constant column
FRAGILE = 1e-6  # a term with a smaller share of novelty leaves too few digits in R's inverse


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
        self.qy = np.zeros(capacity)  # the centred y's coordinates along Q
        # Centring first keeps the digits of a y that is far from zero, or constant.
        self.centre = y[0] + (y - y[0]).dot(self.root**2) / self.root.dot(self.root)
        self.residual = self.root * (y - self.centre)
        self.add(self.root, 0.0)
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
        k, squares = self.size, float(vector.dot(vector))
        Q = self.Q[:k]
        along = Q.dot(vector)
        if tolerance > RIDGE and squares - along.dot(along) < tolerance * squares / 2:
            return False  # even this rough measure of its novelty is enough to tell
        rest = vector - along.dot(Q)
        novelty = float(rest.dot(rest))
        if tolerance * squares < novelty <= ONE_ROUND * squares:
            again = Q.dot(rest)  # a second round removes the rounding error of the first
            rest -= again.dot(Q)
            along, novelty = along + again, float(rest.dot(rest))
        if novelty <= tolerance * squares or k == len(self.Q):
            return False
        self.R[:k, k], self.R[k, k] = along, novelty**0.5
        q = np.multiply(rest, novelty**-0.5, out=self.Q[k])
        self.qy[k] = qy = q.dot(self.residual)
        self.residual -= np.multiply(q, qy, out=rest)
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
        units, Q = [g / np.linalg.norm(g) for g in terms], self.Q[: self.size]
        extra = np.array([*extra, *units]) - np.array([*Q.T[rows], *map(Q.dot, units)]) @ Q
        coef = _solve(extra @ extra.T, extra @ self.residual)
        residual, misses = self.residual - coef @ extra, coef[: len(rows)]
        return float(residual @ residual), float(misses @ misses)

    def rss_of_lines(self, X: Array, columns: list[int]) -> list[float]:
        """Return the RSS of a linear regression on these columns: of y, and of the residual."""
        lines = X.T.take(columns, axis=0)
        lines -= lines.dot(self.Q[0] ** 2)[:, None]
        if self.weights is not None:
            lines *= self.root
        products = lines.dot(lines.T)
        scale = np.sqrt(products.diagonal()) + TINY
        along = np.array([lines.dot(self.centred), lines.dot(self.residual)]) / scale
        explained = np.vecdot(along, _solve(products / scale / scale[:, None], along.T).T)
        return [self.tss - explained.item(0), self.rss - explained.item(1)]

    def triangle(self, size: int) -> Array:
        """Return R in [first `size` terms, y] = QR: all that least squares needs of the rows."""
        triangle = np.zeros((size + 1, size + 1))
        triangle[:size, :size] = self.R[:size, :size]
        triangle[:size, size] = self.qy[:size]
        triangle[0, size] += self.centre * self.R[0, 0]
        triangle[size, size] = np.sqrt(self.rss + self.qy[size:] @ self.qy[size:])
        return triangle


class Triangle:
    """The fit of the last column of `data` on the others: their `coef` and their `novelty`.

    Write the terms as QR. `inverse` is the inverse of R, above a row of y's coordinates along Q.
    """

    fragile = False  # are the terms so nearly dependent that `without` must start from R again?

    def __init__(self, data: Array) -> None:
        k = data.shape[1] - 1
        self.R = R = np.zeros((k + 1, k + 1))
        R[: len(data)] = np.linalg.qr(data, mode="raw")[0].T[: k + 1]
        R *= np.arange(k + 1) >= np.arange(k + 1)[:, None]  # np.triu takes as long as the QR
        self._set(np.concatenate([np.linalg.inv(R[:k, :k]), R[None, :k, k]]), R.item(k, k) ** 2)
        self.fragile = any(self.novelty < FRAGILE * np.vecdot(R.T, R.T)[:k])

    def _set(self, inverse: Array, rss: float) -> None:
        self.inverse, self.rss, self.size = inverse, rss, len(inverse) - 1
        self.coef: Array = inverse[:-1].dot(inverse[-1])
        self.novelty: Array = np.reciprocal(np.vecdot(inverse[:-1], inverse[:-1]))  # exercise 9.5

    def leading_rss(self) -> list[float]:
        """Return the RSS of the first term alone, of the first two, and so on."""
        gains = [along * along for along in self.inverse[-1, :0:-1].tolist()]
        return list(accumulate(gains, initial=self.rss))[::-1]

    def without(self, m: int) -> "Triangle":
        """Return the fit without term m.

        Row m of `inverse` says how much each column of Q uses term m. We rotate each column against
        a blend of those before it, so that it uses none. The last blend is the term's new part.
        """
        if self.fragile:
            return Triangle(np.delete(self.R, m, axis=1))
        others = np.concatenate([self.inverse[:m], self.inverse[m + 1 :]])
        use, later = self.inverse[m, m:], others[:, m:]
        length = np.hypot.accumulate(use)
        blend = np.add.accumulate(later * use, axis=1)
        new_part = blend.item(-1) / length.item(-1)
        cosine, sine = length[:-1] / length[1:], use[1:] / length[1:]
        np.subtract(cosine * later[:, 1:], sine / length[:-1] * blend[:, :-1], out=later[:, :-1])
        smaller = object.__new__(Triangle)  # which has no R, and needs none
        smaller._set(others[:, :-1], self.rss + new_part**2)
        return smaller


def _solve(products: Array, along: Array) -> Array:
    """Solve the normal equations of vectors of length at most 1, which may be dependent."""
    products.flat[:: len(products) + 1] += RIDGE
    return np.linalg.solve(products, along).astype(float, copy=False)
