"""The sheet that goes to the lab."""

import numpy as np
import pandas as pd

from pavelab.design.proposal import Design
from pavelab.errors import PavelabError
from pavelab.fitting.variables import matching_columns
from pavelab.quantities import match_name


def trial_sheet(design: Design) -> pd.DataFrame:
    """The trials under the data's own headers, with the results blank. Filled in, it joins the data as more rows.

    It holds no predictions: they would sway whoever reads the dial, and become inputs of the next fit.
    """
    if design.trials is None:
        raise PavelabError("This design has no trials. Ask for some with --trials.")
    model, listing = design.brief.model, design.candidates
    data = model.data
    inputs = [variable.name for variable in model.inputs]
    known = design.trials[inputs]
    if listing is not None:
        own = listing.original().iloc[design.trials.index]
        spoken_for = matching_columns(listing, [*model.inputs, *model.targets])
        known = known.join(own[[name for name in own if name in data.left_out and name not in spoken_for]])
    sheet = known.reindex(columns=list(data.headers)).reset_index(drop=True)
    for name, value in design.brief.constants.items():
        if header := match_name(name, list(data.left_out)):
            sheet[header] = value
    group = model.recipe.group and match_name(model.recipe.group, list(data.left_out))
    if group and sheet[group].isna().all():  # a row with no mix's name would be refused
        sheet[group] = [f"Trial {number}" for number in data.mixes + 1 + np.arange(len(sheet))]
    return sheet
