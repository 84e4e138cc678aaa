"""Least squares over cues, with SciPy's sparse matrices."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from gm_assist.bots.tactics.eyes import Cues, family_of

Vector: TypeAlias = NDArray[np.float64]

_DOUBT = 5
"""How many times as cautious to be of a cue that holds a number. There are many, and most mean nothing."""
_CONSTANTS = ("always", "is a rival", "arrives", "falls short")
"""The cues that stand for a move's worth in general."""


class Columns:
    """Numbers each role, heading and cue as it first comes up."""

    def __init__(self) -> None:
        self.names: list[tuple[str, str, str]] = []
        self.doubts: list[float] = []
        self.is_constant: list[bool] = []
        self.families: list[int] = []
        """For each, the number of its family: the cues under one heading that are values of one field."""
        self.fields: list[int] = []
        """For each, the number of that field, which is the same under every heading."""
        self._fields: dict[str, int] = {}
        self._families: dict[tuple[str, str, str], int] = {}
        self._tables: dict[tuple[str, str], dict[str, int]] = {}

    def of(self, role: str, heading: str, cues: Cues) -> list[int]:
        found: list[int] = []
        for whose in ("", role) if role else ("",):
            table = self._tables.setdefault((whose, heading), {})
            try:
                found += [*map(table.__getitem__, cues)]
            except KeyError:
                for cue in (cue for cue in cues if cue not in table):
                    table[cue] = len(self.names)
                    self.names.append((whose, heading, cue))
                    self.doubts.append(_DOUBT if cue[-1].isdigit() else 1)
                    family = whose, heading, family_of(cue)
                    self.families.append(self._families.setdefault(family, len(self._families)))
                    self.fields.append(self._fields.setdefault(family[2], len(self._fields)))
                    self.is_constant.append(cue in _CONSTANTS)
                found += map(table.__getitem__, cues)
        return found


class Rows:
    """A sparse matrix that is built a row at a time."""

    def __init__(self) -> None:
        self._columns: list[int] = []
        self._ends = [0]

    def add(self, columns: list[int]) -> int:
        self._columns += columns
        self._ends.append(len(self._columns))
        return len(self._ends) - 2

    def matrix(self, width: int, values: list[float] | None = None) -> Any:
        data = np.ones(len(self._columns)) if values is None else np.array(values)
        return csr_array(
            (data, np.array(self._columns, dtype=np.int32), self._ends), shape=(len(self._ends) - 1, width)
        )


def fit(rows: Any, targets: Vector, caution: float | Vector) -> Vector:
    """Least squares, in which a cue that has seldom come up gets little weight."""
    turned, width = rows.T, rows.shape[1]
    square = LinearOperator((width, width), matvec=lambda x: turned @ (rows @ x) + caution * x, dtype=float)
    diagonal = (rows * rows).sum(axis=0) + caution
    scaled = LinearOperator((width, width), matvec=lambda x: x / diagonal, dtype=float)
    return np.asarray(cg(square, turned @ targets, maxiter=20, M=scaled)[0])


def widened(vector: Vector, width: int) -> Vector:
    return np.pad(vector, (0, width - len(vector)))


def beliefs(columns: Columns, sums: Vector, squares: Vector) -> Vector:
    """From 0 to 1: how much of each sum of steps is more than a random walk of such steps would come to.

    It is James and Stein's shrinkage, by family. A field that does nothing anywhere needs more evidence.
    A constant is believed whole, since the right mixture of moves may well be near where it began.
    """
    families, fields = np.array(columns.families, dtype=int), np.array(columns.fields, dtype=int)
    is_idle = (np.bincount(fields, sums**2) < 2 * np.bincount(fields, squares))[fields]
    luck = (np.bincount(families, squares) / (np.bincount(families, sums**2) + 1e-12))[families]
    return np.where(columns.is_constant, 1, np.maximum(1 - np.where(is_idle, 2, 0.5) * luck, 0))
