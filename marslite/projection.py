"""The least-squares fits behind the passes, as QR factorisations (chapter 9 and appendix C)."""

from collections.abc import Iterator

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
        self.add(np.ones(len(y)), 0.0)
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

    def add(self, term: Array, tolerance: float) -> bool:
        """Add a term, unless no more than the share `tolerance` of its sum of squares is new."""
        k, vector = self.size, term if self.weights is None else self.root * term
        Q = self.Q[:k]
        along, squares = Q.dot(vector), float(vector.dot(vector))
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

    def without_rows(self, rows: Index, terms: list[Array]) -> Iterator[tuple[float, float]]:
        """Try the model without `rows`: as it is, and then with extra `terms`.

        Yield the RSS on the other rows, and the sum of the squared misses on those left out.
        """
        # A term that is 1 on a single row leaves that row out, and its coefficient is the miss.
        k, Q = len(rows), self.Q[: self.size]
        extra = np.zeros((k + len(terms), self.n_rows))
        extra[range(k), rows], extra[k:] = 1, [g / g.dot(g) ** 0.5 for g in terms]
        extra -= np.array([*Q.T[rows], *map(Q.dot, extra[k:])]).dot(Q)
        products, along = np.vecdot(extra[:, None], extra), extra.dot(self.residual)
        for size in k, len(extra):
            coef = _solve(products[:size, :size].copy(), along[:size])
            residual = self.residual - coef.dot(extra[:size])
            yield float(residual.dot(residual)), float(coef[:k].dot(coef[:k]))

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

    `leading_rss` lists the RSS of the first term alone, of the first two, and so on. Write the
    terms as QR. `inverse` is a row of y's coordinates along Q, above the inverse of R.
    """

    fragile = False  # are the terms so nearly dependent that `without` must start from R again?

    def __init__(self, data: Array) -> None:
        k = data.shape[1] - 1
        R, below = data, np.arange(k + 1) < np.arange(k + 1)[:, None]  # np.tri is slower
        if len(data) != k + 1 or np.count_nonzero(data[below]):  # it is not a triangle yet
            R = np.zeros((k + 1, k + 1))
            R[: len(data)] = np.linalg.qr(data, mode="raw")[0].T[: k + 1]
            R[below] = 0
        self._set(np.concatenate([R[None, :k, k], np.linalg.inv(R[:k, :k])]), [R.item(k, k) ** 2])
        self.R, self.fragile = R, any(self.novelty < FRAGILE * np.vecdot(R.T, R.T)[:k])

    def _set(self, inverse: Array, rss: list[float]) -> None:
        """`rss` is as much of the end of `leading_rss` as is known."""
        terms, self.size = inverse[1:], len(inverse) - 1
        for along in inverse[0, self.size - len(rss) : 0 : -1].tolist():
            rss.insert(0, rss[0] + along * along)
        self.inverse, self.leading_rss = inverse, rss
        self.coef: Array = terms.dot(inverse[0])
        self.novelty: Array = np.reciprocal(np.vecdot(terms, terms))  # exercise 9.5

    def without(self, m: int) -> "Triangle":
        """Return the fit without term m.

        Its row of `inverse` says how much each column of Q uses it. We rotate each column against
        a blend of those before it, so that it uses none. The last blend is the term's new part.
        """
        if self.fragile:
            return Triangle(np.delete(self.R, m, axis=1))
        smaller = object.__new__(Triangle)  # which has no R, and needs none
        if m == self.size - 1:  # as it often is, and then there is nothing to rotate
            smaller._set(self.inverse[:-1, :-1], self.leading_rss[:-1])
            return smaller
        others = np.concatenate([self.inverse[: m + 1], self.inverse[m + 2 :]])
        use, later = self.inverse[m + 1, m:], others[:, m:]
        length = np.hypot.accumulate(use)
        blend = np.add.accumulate(later * use, axis=1)
        new_part, before, after = blend.item(0, -1) / length.item(-1), length[:-1], length[1:]
        cosine, sine = before / after, use[1:] / after
        later[:, :-1] = cosine * later[:, 1:] - sine / before * blend[:, :-1]
        smaller._set(others[:, :-1], [self.leading_rss[-1] + new_part**2])
        return smaller


def _solve(products: Array, along: Array) -> Array:
    """Solve the normal equations of vectors of length at most 1, which may be dependent."""
    products.flat[:: len(products) + 1] += RIDGE
    return np.linalg.solve(products, along).astype(float, copy=False)
