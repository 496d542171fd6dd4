from pathlib import Path

from pavelab.examples import example_path


def test_json(run_cli):
    summary = run_cli("inspect", example_path("sma.csv"), "--json").json
    stability = summary["columns"][5]
    assert summary["rows"] == 60
    assert [stability[key] for key in ("name", "unit", "kind", "missing")] == ["MS (kN)", "kN", "number", 0]
    assert stability["min"] < stability["mean"] < stability["max"]
    assert not list(Path().iterdir())


def test_the_terminal_and_the_page_name_bad_cells(run_cli):
    Path("lab.csv").write_text("Rock,Pb,MS\n<b>Granite,4.5,9\nBasalt,5,9.l\nBasalt,NS,0\n")
    result = run_cli("inspect", "lab.csv", "-o", "out")
    assert result.exit_code == 0
    for expected in ("Read 3 rows and 3 columns", "Marshall stability", "C3 ('9.l')", "C4 (0)", "'NS' (1)"):
        assert expected in result.stdout
    (page,) = Path("out").glob("*.html")
    assert "&lt;b&gt;Granite" in page.read_text(encoding="utf-8")


def test_the_option_that_a_message_names_settles_it(run_cli):
    Path("lab.csv").write_text("Cement;Sand\n350;1.200\n")
    refused = run_cli("inspect", "lab.csv")
    assert refused.exit_code == 2
    assert "--decimal" in refused.stderr
    sand = run_cli("inspect", "lab.csv", "--decimal", ",", "--unit", "sand=kg/m3", "--json").json["columns"][1]
    assert (sand["max"], sand["unit"]) == (1200, "kg/m3")
