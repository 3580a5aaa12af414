import numpy as np
from scipy import special

from labscore.engine.calibration import curves


def test_they_are_scipys():
    x = np.linspace(-30, 6, 1000).reshape(10, -1)
    np.testing.assert_allclose(curves.log_ndtr(x), special.log_ndtr(x), rtol=1e-12, atol=1e-15)
    np.testing.assert_allclose(curves.expit(100 * x), special.expit(100 * x), rtol=1e-12, atol=1e-30)
