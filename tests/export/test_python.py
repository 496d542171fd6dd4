import ast
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pavelab.export import export
from tests.export.cases import CASES, case
from tests.export.probing import worst_difference


def loaded(model):
    namespace = {"__name__": "exported"}
    exec(export(model, ".py"), namespace)
    return namespace


@pytest.mark.parametrize("name", CASES)
def test_the_function_matches_predict(name):
    model, mixes = case(name)
    found, expected = loaded(model)["predict"](mixes), model.predict(mixes)
    assert list(found) == list(expected.columns)
    assert worst_difference(found, expected) < 1e-9
    if len(model.fits) == 1:
        assert list(map(_tidy, found["outside data"])) == list(map(_tidy, expected["outside data"]))
    assert list(map(bool, found["outside data"])) == list(map(bool, expected["outside data"]))


def _tidy(remark):
    return sorted(remark.split("; "))


def test_it_takes_one_mix_many_or_none():
    model, mixes = case("tree")
    program = loaded(model)
    typical, predict = program["TYPICAL_MIX"], program["predict"]
    assert predict(typical) == pytest.approx(model.predict(typical).iloc[0].to_dict())
    ages = typical | {"Age (day)": np.linspace(3, 90, 1201)}
    assert worst_difference(predict(ages), model.predict(pd.DataFrame(ages))) < 1e-9
    assert predict(typical | {"Rock": " Lime Stone."}) == predict(typical | {"Rock": "limestone"})
    assert predict(mixes.iloc[:0])["Strength (MPa) predicted"].shape == (0,)


def test_a_mistake_is_refused_by_name():
    program = loaded(case("sources and control")[0])
    typical, predict = program["TYPICAL_MIX"], program["predict"]
    for name, value in [("Offset", "1,5"), ("Offset", np.inf), ("Control strength (MPa)", 0)]:
        with pytest.raises(ValueError, match=name.split()[0]):
            predict(typical | {name: value})
    with pytest.raises(ValueError, match="Rock"):
        predict({name: value for name, value in typical.items() if name != "Rock"})


def test_it_runs_on_its_own_and_imports_numpy_alone(tmp_path):
    model, _ = case("odd text")
    (tmp_path / "exported.py").write_bytes(source := export(model, ".py"))
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {getattr(node, "module", None) or node.names[0].name for node in imports} - sys.stdlib_module_names == {
        "numpy"
    }
    run = subprocess.run([sys.executable, "-X", "utf8", "-W", "error", tmp_path / "exported.py"], capture_output=True)
    assert run.returncode == 0 and b"'+y_1 predicted'" in run.stdout
