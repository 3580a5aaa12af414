"""Two of SciPy's special functions. Pages use them, and SciPy would add 12 MB to the web process."""

import math

import numpy as np


def expit(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-x, 80)))


def log_ndtr(x: np.ndarray) -> np.ndarray:
    """The logarithm of the normal distribution function, for `x` above -37."""
    tails = np.fromiter(map(math.erfc, (x / -math.sqrt(2)).ravel().tolist()), float, x.size)
    return np.log(tails / 2).reshape(x.shape).astype(x.dtype, copy=False)
