"""The engine's array type, and helpers that accept any shape."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.utils.errors import DIVERGENCE_THRESHOLD

Array = NDArray[Any]
Shape = tuple[int, ...]

FLOAT = np.float32


def allocate_aligned(shape: Shape, dtype: DTypeLike) -> Array:
    """Zeros that start on a 64-byte cache line, where vector instructions read them fastest."""
    byte_count = int(np.prod(shape)) * np.dtype(dtype).itemsize
    buffer = np.zeros(byte_count + 64, np.uint8)
    return buffer[-buffer.ctypes.data % 64 :][:byte_count].view(dtype).reshape(shape)


def copy_readonly(values: Any) -> Array:
    """A read-only copy, safe to pass to another thread."""
    copy = np.array(values)
    copy.flags.writeable = False
    return copy


@lru_cache(maxsize=32)
def get_constant_vector(size: int, value: float, dtype: np.dtype) -> Array:
    """A shared, read-only vector."""
    return copy_readonly(np.full(size, value, dtype))


def sum_rows(rows: Array) -> Array:
    """rows.sum(axis=-2), as a matrix product, which is several times faster."""
    ones = get_constant_vector(rows.shape[-2], 1, rows.dtype)
    return ones.dot(rows) if rows.ndim == 2 else ones @ rows


def clip_to_finite(values: Array) -> Array:
    """Clip to ±DIVERGENCE_THRESHOLD, NaN included, for the step before divergence is detected."""
    return np.fmax(np.fmin(values, DIVERGENCE_THRESHOLD), -DIVERGENCE_THRESHOLD)


def copy_finite_readonly(values: Array) -> Array:
    """A read-only copy for a view, which cannot draw NaN or infinity."""
    return copy_readonly(clip_to_finite(values))
