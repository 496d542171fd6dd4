import numpy as np

from pavelab.reports.document import Chart, Facts, Grid, Paragraph
from pavelab.reports.plotting import render
from pavelab.reports.scores import score_blocks


def test_changes_from_a_control_have_no_log_band_and_unpredicted_rows_are_counted():
    measured = np.linspace(-0.2, 0.2, 11)
    predicted = np.r_[np.nan, measured[1:] + np.tile([0.01, -0.2], 5)]
    blocks = score_blocks("$x$ change", None, measured, predicted, tolerance=0.05)
    scores, external = (block for block in blocks if isinstance(block, Grid))
    assert "1 rows have no prediction" in scores.note
    assert external.note.startswith("Fails external validation on R")
    assert [block.values for block in blocks if isinstance(block, Facts)] == [{"Errors": "50 % within ±0.05"}]
    assert all(b"$x$ change" in render(block.draw) for block in blocks if isinstance(block, Chart))


def test_two_rows_are_not_scored():
    assert score_blocks("MS", "kN", np.ones(2), np.ones(2)) == [Paragraph("MS has too few predictions to score.")]
