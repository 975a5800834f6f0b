import numpy as np
import pytest

from engine.utils import matmul
from engine.utils.arrays import allocate_aligned


@pytest.mark.parametrize("use_blocks", [True, False])
@pytest.mark.parametrize("shape", [(128, 784, 64), (97, 784, 64), (784, 100, 64), (1, 3, 1)])
def test_blocked_and_unblocked_matmul_match_numpy(monkeypatch, shape, use_blocks):
    monkeypatch.setattr(matmul, "_has_small_kernels", lambda: use_blocks)
    monkeypatch.setattr(matmul, "_choose_block_rows", matmul._choose_block_rows.__wrapped__)
    m, k, n = shape
    rng = np.random.default_rng(0)
    a, b = rng.integers(-9, 9, (k, m)).T, rng.integers(-9, 9, (k, n))
    out = np.empty((m, n), np.float32)
    matmul.matmul(a.astype(np.float32), b.astype(np.float32), out)
    assert np.array_equal(out, a @ b)
    assert np.array_equal(matmul.matmul(a.astype(np.float32), b.astype(np.float32)), a @ b)


@pytest.mark.parametrize("shape", [(784, 256, 128), (48, 3906, 64)])
def test_large_operand_gives_the_same_product_at_any_address(monkeypatch, shape):
    monkeypatch.setattr(matmul, "_has_small_kernels", lambda: True)
    monkeypatch.setattr(matmul, "_choose_block_rows", matmul._choose_block_rows.__wrapped__)
    m, k, n = shape
    rng = np.random.default_rng(0)
    a, b = rng.integers(-9, 9, (m, k)).astype(float), rng.integers(-9, 9, (k, n)).astype(float)
    buffer = allocate_aligned((b.size + 2,), float)
    for offset in (0, 2):
        moved_b = buffer[offset : offset + b.size].reshape(k, n)
        moved_b[...] = b
        assert np.array_equal(matmul.matmul(a, moved_b), a @ b)
