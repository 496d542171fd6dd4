from pathlib import Path

import pytest

import pavelab
from pavelab.export import export
from pavelab.export.excel import working
from tests.export.cases import case
from tests.export.probing import worst_difference
from tests.export.spreadsheets import answers, sheet_rows


def saved(name):
    case(name)[0].save("model.pavelab")
    return "model.pavelab"


def calculator_text(workbook):
    return " ".join(str(cell) for row in sheet_rows(workbook, "Calculator") for cell in row)


def test_the_default_model_exports_exactly(run_cli, sma_model):
    sma_model.save("model.pavelab")
    summary = run_cli("export", "model.pavelab", "-o", "calc.XLSX", "--json").json
    assert summary["stand_in"] is False and summary["files"] == ["calc.XLSX"]
    assert summary["targets"]["MS (kN)"]["rmse"] == sma_model.scores.loc["MS (kN)", "rmse"]
    workbook = Path("calc.XLSX").read_bytes()
    mix = dict(zip(*(row[2:6] for row in sheet_rows(workbook, "Many mixes")[3:5]), strict=True))
    assert worst_difference(answers(workbook), sma_model.predict(mix)) < 1e-9
    assert "stand-in" not in calculator_text(workbook).lower()


def test_a_model_too_large_is_refused_and_its_stand_in_is_named_and_saved(run_cli, monkeypatch):
    monkeypatch.setattr(working, "MOST_TABLE_CELLS", 5000)
    refused = run_cli("export", saved("extra-trees"), "-o", "calc.xlsx")
    assert refused.exit_code == 2 and "5,000 cells" in refused.stderr and "--stand-in" in refused.stderr
    assert not Path("calc.xlsx").exists()

    options = ("--stand-in", "--save-stand-in", "small.pavelab", "--json")
    summary = run_cli("export", "model.pavelab", "-o", "calc.xlsx", *options).json
    stand_in, workbook = pavelab.load("small.pavelab"), Path("calc.xlsx").read_bytes()
    scores = summary["targets"]["Strength (MPa)"]
    assert summary["stand_in"] and scores["model"] == "gp"
    assert scores["rmse"] == stand_in.scores["rmse"].iloc[0] != summary["stands_in_for"]["Strength (MPa)"]["rmse"]
    assert "Stand-in model of Strength" in calculator_text(workbook)
    assert f"RMSE {scores['rmse']:.3g} MPa" in calculator_text(workbook)
    mix = dict(zip(*(row[2:7] for row in sheet_rows(workbook, "Many mixes")[3:5]), strict=True))
    assert worst_difference(answers(workbook), stand_in.predict(mix)) < 1e-9


def test_the_stand_in_for_an_equation_is_one(run_cli):
    assert b"This is a stand-in" in export(case("svr")[0], ".tex", stand_in=True)
    finished = run_cli("export", saved("svr"), "-o", "model.txt", "--stand-in", "--model", "lasso")
    assert "This is a stand-in" in finished.stdout and b"(lasso)" in Path("model.txt").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "calc.xls"], ".xlsx, .py, .tex, .txt"),
        (["-o", "model.pavelab"], "one of this command's inputs"),
        (["-o", "calc.py", "--model", "gp"], "Add --stand-in"),
        (["-o", "calc.py", "--stand-in", "--model", "gpp"], "no model 'gpp'"),
        (["-o", "calc.py", "--stand-in", "--save-stand-in", "calc.py"], ".pavelab"),
        (["-o", "calc.py", "--stand-in", "--save-stand-in", "model.pavelab"], "one of this command's inputs"),
    ],
)
def test_a_mistake_writes_nothing(run_cli, arguments, message):
    before = Path(saved("linear")).read_bytes()
    finished = run_cli("export", "model.pavelab", *arguments)
    assert finished.exit_code == 2 and message in finished.stderr
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("model.pavelab", before)]
