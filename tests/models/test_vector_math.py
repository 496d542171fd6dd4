import numpy as np
import pytest

from pavelab.forms.expression import OPERATORS
from pavelab.models.mep.gene_rows import compute
from pavelab.models.mep.intervals import CODES


@pytest.mark.parametrize("name", ["exp", "log", "pow", "sin", "cos", "tan"])
def test_the_searchs_functions_agree_with_numpy_also_where_they_are_undefined(name):
    rng = np.random.default_rng(0)
    numbers = np.r_[rng.normal(size=200) * 10.0 ** rng.integers(-3, 4, 200), 0, 1, 2, 3, -1, -2, -3, 0.5]
    values = np.array([*np.reshape(np.meshgrid(numbers, numbers), (2, -1)), np.zeros(len(numbers) ** 2)], np.float32)
    values[0, :3] = [np.nan, np.inf, -np.inf] if name != "pow" else np.nan
    compute(CODES[name], values, 0, 1, 2, values.shape[1])
    with np.errstate(all="ignore"):
        expected = OPERATORS[name].function(*values[: OPERATORS[name].arity].astype(float))
        usual = ~((np.abs(expected) > 1e37) & (np.abs(expected) < 1e39))  # where single precision is about to end
        np.testing.assert_allclose(values[2][usual], expected.astype(np.float32)[usual], rtol=1e-4, atol=1e-6)
