"""Column rates in NumPy, with the checks that a schema cannot state."""

import numpy as np


def column_rates(matrix: list[list[float]], labels: list[str]) -> np.ndarray:
    if len(set(labels)) < len(labels):
        raise ValueError("the labels must be distinct")
    if any(len(label.encode("utf-16-le")) > 2 * 8192 for label in labels):
        raise ValueError("a label is too long")
    cells = np.array(matrix, dtype=float)
    if cells.shape != (len(labels), len(labels)):
        raise ValueError("the matrix must have a row and a column for each label")
    with np.errstate(invalid="ignore"):
        return cells / cells.sum(axis=0)
