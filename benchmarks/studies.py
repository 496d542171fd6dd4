"""`pavelab reproduce sma` in full, against the paper. With the argument `plastic`, that study, which takes minutes."""

import json
import subprocess
import sys
import tempfile
import time

from measuring import data_folder, print_table


def reproduce(*arguments: object) -> tuple[list[dict], float]:
    """The study's results, and its wall time with start-up and the report."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pavelab", "reproduce", *map(str, arguments), "--json", "-o", folder]
        start = time.perf_counter()
        return json.loads(subprocess.check_output(command))["results"], time.perf_counter() - start


def row(result: dict, bar: str) -> tuple[object, ...]:
    name = f"{result['target']}, {result['model']}, {result['figure']}"
    return name, result["paper"], result["paper_protocol"], bar, result["sound"]


def main() -> None:
    rows = []
    if sys.argv[1:] == ["plastic"]:
        results, seconds = reproduce("plastic", data_folder() / "plastic-asphalt-vargas.xlsx")
        rows += [row(r, f"at least {r['paper'] - 0.1:.2f}") for r in results if r["model"] and r["paper"]]
        rows.append(("Seconds", "", seconds, "", ""))
    else:
        results, seconds = reproduce("sma")
        for result in results:
            if result["target"] == "MS" and result["figure"].startswith("RMSE"):
                rows.append(row(result, f"at most {1.1 * result['paper']:.3f}"))
            elif result["target"] != "MS" and (result["model"], result["figure"]) == ("SVM", "R"):
                rows.append(row(result, f"at least {result['paper'] - 0.03:.3f}"))
        rows.append(("Seconds", "", seconds, "at most 120", ""))
    print_table(["Figure", "Paper", "Ours, paper's protocol", "Bar", "Ours, sound validation"], rows)


if __name__ == "__main__":
    main()
