import numpy as np
import pytest

from video_harness.models.eight_bit import in_eight_bits


def test_weights_are_rounded_to_the_nearest_step_of_their_row():
    rows = np.random.default_rng(0).normal(size=(100, 32)).astype(np.float32)
    rows[1] *= 1000
    rows[2] = 0
    scales = np.linspace(0.5, 2, 32, dtype=np.float32)
    integers, steps = in_eight_bits(rows, scales)
    assert (abs(integers * steps[:, None] - rows * scales) <= 0.501 * steps[:, None]).all()
    assert abs(np.delete(integers, 2, axis=0)).max(axis=1).min() >= 63


@pytest.mark.parametrize("row", [[1, 1, 0, 0], [-1, -1, 0.5, 0], [1, -1, 0.5, 0.5], [0.503, 0.497, 0, 0]])
def test_no_two_neighbouring_products_overflow_16_bits(row):
    integers, _ = in_eight_bits(np.array([row], np.float32))
    brightest = np.array([[255, 255], [255, 0], [0, 255]])
    assert abs(brightest @ integers.reshape(-1, 2).T).max() < 2**15
