import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pavelab.errors import PavelabError
from pavelab.quantities import convert


# Factors as in NIST Special Publication 811, appendix B.
@pytest.mark.parametrize(
    ("value", "old", "new", "expected"),
    [
        (1000, "kgf", "kN", 9.80665),
        (1000, "kg", "kn", 9.80665),
        (1, "lb", "N", 4.448222),
        (1, "psi", "kPa", 6.894757),
        (1, "ksi", "Mpa", 6.894757),
        (1, "kg/cm2", "kPa", 98.0665),
        (1, "lb/yd3", "kg/m³", 0.5932764),
        (1, "pcf", "kg/m3", 16.01846),
        (2.35, "g/cc", "kg/m3", 2350),
        (12, "0.25 mm", "mm", 3),
        (12, "0.01 in", "mm", 3.048),
        (140, "°F", "°C", 60),
        (-40, "°C", "F", -40),
        (36, "h", "days", 1.5),
        (3000, "cP", "Pa.s", 3),
        (100, "kg/mm", "kN/mm", 0.980665),
    ],
)
def test_conversions(value, old, new, expected):
    assert convert(np.array([value]), old, new)[0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(("old", "new"), [("kN", "MPa"), ("%", "kg/m3"), ("oz/cwt", "L/m3"), ("furlong", "mm")])
def test_units_that_do_not_convert_are_refused(old, new):
    with pytest.raises(PavelabError, match=old):
        convert(1.0, old, new)


@given(st.text(max_size=8), st.sampled_from(["kN", "%", "°C", "", "1/0", "**"]))
def test_any_unit_text_converts_or_is_refused(old, new):
    with suppress(PavelabError):
        assert np.isfinite(convert(1.0, old, new))


def test_reading_a_csv_loads_no_unit_or_workbook_library():
    code = (
        "import sys, pavelab, pavelab.examples as e; pavelab.read(e.example_path('sma.csv')).numbers('ms', 'kn');"
        "print([name for name in ('pint', 'python_calamine', 'openpyxl', 'scipy') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
