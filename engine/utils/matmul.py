"""Matrix multiplication, which is most of the cost of training."""

import threading
from functools import cache, lru_cache

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from engine.utils.arrays import Array, allocate_aligned

# OpenBLAS first packs both operands into its own layout. On these processors it has small-matrix
# kernels that skip the packing, so a large product is faster in blocks of rows.
# `python -m benchmarks.step` measures the gain.
_SMALL_KERNEL_ARCHITECTURES = {"SkylakeX", "Cooperlake", "SapphireRapids"}
_MAX_SMALL_MULTIPLICATIONS = 1_000_000
_MIN_BLOCK_ROWS = 4
_MAX_CHEAP_COPY_BYTE_COUNT = 2**16
_MIN_CHECKED_BLOCK_COUNT = 12  # below it, reading an array's address costs more than it saves


class _ThreadScratch(threading.local):
    def __init__(self) -> None:
        self.buffer = allocate_aligned((_MAX_CHEAP_COPY_BYTE_COUNT,), np.uint8)


_scratch = _ThreadScratch()


def matmul(a: Array, b: Array, out: Array | None = None) -> Array:
    """a @ b for (m, k) and (k, n). `out`, (m, n), must be contiguous.

    `b` and `out` may be stacks of such matrices, and then so may `a`. Each product is rounded
    exactly as it would be on its own.
    """
    if b.ndim == 3:
        return _multiply_stacks(a, b, out)
    if len(a) * b.size <= _MAX_SMALL_MULTIPLICATIONS:
        return a.dot(b) if out is None else np.matmul(a, b, out)  # `dot` has less call overhead
    if (block_rows := _choose_block_rows(len(a), b.size)) == len(a):
        return np.matmul(a, b, out)
    blocks = None if out is None else out.reshape(-1, block_rows, b.shape[1])
    b = _prepare_shared_operand(b, len(a) // block_rows)
    return np.matmul(a.reshape(-1, block_rows, len(b)), b, blocks).reshape(len(a), -1)


def _multiply_stacks(a: Array, b: Array, out: Array | None) -> Array:
    row_count, (count, inner_size, column_count) = a.shape[-2], b.shape
    if row_count * inner_size * column_count <= _MAX_SMALL_MULTIPLICATIONS:
        return np.matmul(a, b, out)
    if out is None:
        out = np.empty((count, row_count, column_count), np.result_type(a, b))
    for index in range(count):
        matmul(a[index] if a.ndim == 3 else a, b[index], out[index])
    return out


def batched_matmul(a: Array, b: Array) -> Array:
    """a @ b for (m, k) or (count, m, k), and (count, k, n). Strided operands are not copied."""
    row_count, inner_size = a.shape[-2:]
    block_rows = _choose_block_rows(row_count, b[0].size)
    blocks = a.reshape(-1, row_count // block_rows, block_rows, inner_size)
    return np.matmul(blocks, b[:, None]).reshape(len(b), row_count, -1)


def _prepare_shared_operand(b: Array, block_count: int) -> Array:
    """Every block reads `b`, fastest in row-major order and from the start of a cache line."""
    if b.nbytes > _MAX_CHEAP_COPY_BYTE_COUNT and b.flags.c_contiguous:
        can_gain = block_count >= _MIN_CHECKED_BLOCK_COUNT and b.strides[0] % 64 == 0
        if not (can_gain and b.ctypes.data % 64):
            return b
    if b.nbytes > len(_scratch.buffer):
        _scratch.buffer = allocate_aligned((b.nbytes,), np.uint8)
    aligned_copy: Array = np.ndarray(b.shape, b.dtype, _scratch.buffer)
    aligned_copy[...] = b
    return aligned_copy


@cache
def limit_blas_threads() -> None:
    """A second thread gains little at these sizes, competes with the GUI and changes rounding."""
    threadpool_limits(1, "blas")


@lru_cache(maxsize=256)
def _choose_block_rows(row_count: int, multiplications_per_row: int) -> int:
    max_rows = min(row_count, _MAX_SMALL_MULTIPLICATIONS // multiplications_per_row)
    divisors = (n for n in range(max_rows, _MIN_BLOCK_ROWS - 1, -1) if row_count % n == 0)
    return next(divisors, row_count) if _has_small_kernels() else row_count


@cache
def _has_small_kernels() -> bool:
    architectures = {library.get("architecture") for library in threadpool_info()}
    return bool(architectures & _SMALL_KERNEL_ARCHITECTURES)
