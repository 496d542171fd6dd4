"""The modulus paper: its regression (Eq. 2), a network and an LSSVM, side by side."""

from collections.abc import Callable
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd

from pavelab.analysis.association import cosine_amplitude
from pavelab.columns import read
from pavelab.errors import PavelabError
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.prepare import LEAST_MIXES, prepare
from pavelab.lab.modulus import PA, bulk_stress, octahedral_shear
from pavelab.lab.modulus_fit import Method, ModulusFit, fit_masonry_blend, fit_modulus
from pavelab.reports.document import Block, Grid, Heading
from pavelab.reports.validation import held_out_blocks, split_blocks
from pavelab.studies.simulation import modulus_table
from pavelab.studies.study import (
    Finding,
    Setting,
    Study,
    explanation_blocks,
    failure_remarks,
    held_out_scores,
    mean_scores,
    results_of,
    sound_text,
    splits_text,
)
from pavelab.tables import Table
from pavelab.validation.scores import all_scores
from pavelab.validation.splits import scheme
from pavelab.worksheets.modulus.compute import fit_specimens
from pavelab.worksheets.modulus.options import ModulusOptions
from pavelab.worksheets.sheet import Sheet

_NETWORK = "ann:activation=logistic,training=gd,epochs=1000,regularization=None,hidden={}"
POLYNOMIAL = "LSSVM, polynomial"  # the paper gives neither its degree nor its constants: ours is cubic and tunes itself
MODELS = {"ANN": _NETWORK.format(10), "LSSVM": "lssvm:gamma=54.315,sigma2=1.811", POLYNOMIAL: "lssvm:kernel=polynomial"}
THETA, TAU, RCM, MR = "θ/Pa", "τ/Pa", "RCM (%)", "Mr (MPa)"
_RUNS = 20
_HIDDEN_UNITS = (2, 5, 10, 15, 20)
# From the text: the training RMSE, and the one R squared printed for the test part.
_PAPER = {"Eq. 2": (45.72, nan), "ANN": (33.43, nan), "LSSVM": (41.47, 0.982)}
# Its trial of the two kernels is a tie, and gives the RBF another RMSE than its final model has.
_PAPER_KERNELS = {"LSSVM": 42.473, POLYNOMIAL: 42.475}
_PAPER_COEFFICIENTS = {"k1": 1850, "k2": 0.54, "k3": -0.13, "A": 0.08}


def run(setting: Setting) -> Study:
    data, held_out = _dataset(setting, setting.table(modulus_table(setting.seed)))
    equation = "Eq. 2" if RCM in data.input_frame() else "Eq. 1"
    splits = scheme(runs=setting.runs or _RUNS, test_share=0.25)
    overall = _fit_equation(data, np.arange(len(data.X)))
    protocol = setting.during(0, 0.4, "random splits").by_row(data, {equation: _on_all_rows, **MODELS}, splits)
    sound = setting.during(0.4, 0.6, "held out").soundly(data, {equation: _on_training_rows, **MODELS})

    target, results = data.targets[0], []
    for name in (equation, *MODELS):
        training_rmse, r_squared = _PAPER.get(name, (nan, nan))
        ours = all_scores(*protocol.first_split(0, name)["training"])["rmse"]
        results.append(Finding(target.label, name, "Training RMSE (MPa)", training_rmse, ours, nan))
        if name in _PAPER_KERNELS:
            results.append(Finding(target.label, name, "RMSE, kernel trial (MPa)", _PAPER_KERNELS[name], ours, nan))
        paper = {"rmse": nan, "r_squared": r_squared, "r2": nan}
        results += results_of(target, name, paper, mean_scores(protocol, 0, name), held_out_scores(sound, 0, name))

    coefficients = pd.DataFrame({"Ours": overall.coefficients, "Standard error": overall.standard_errors})
    if equation == "Eq. 2":
        coefficients.insert(0, "Paper", _PAPER_COEFFICIENTS)
    coefficients = coefficients.rename_axis("Coefficient").reset_index()
    amplitude = (
        cosine_amplitude(data.input_frame(), data.Y[:, 0]).rename_axis("Input").reset_index(name="Strength ratio")
    )
    blocks: list[Block] = [
        Heading("The regression and its inputs"),
        Grid(
            f"Coefficients of {equation}",
            coefficients,
            "With Mr and Pa in one unit: the paper's K1 times 1000.",
            brief=True,
        ),
        Grid("Cosine amplitude", amplitude, "Any two positive columns score near 1, related or not."),
        Heading("The paper's protocol"),
        _parts_grid(protocol),
        *split_blocks(protocol, 0),
        _hidden_units_grid(setting.during(0.6, 0.7, "hidden units"), data),
        Heading("Sound validation"),
        *held_out_blocks(sound, 0, next(iter(sound.values(0)))),
    ]
    shown = ("ANN", "LSSVM")
    explanations = setting.during(0.7, 1, "explaining").explained([(data, MODELS[name]) for name in shown], sound)
    for name, explanation in zip(shown, explanations, strict=True):
        blocks += [Heading(f"The {name} on all rows"), *explanation_blocks(explanation)]
    return Study(
        name="modulus",
        origin=data.origin,
        data=setting.data,
        runs=splits.runs,
        protocol=f"{splits_text(splits.runs, '75/25')}; the training RMSE, which also serves for the kernel trial, is "
        f"of the first. {equation} is fitted to all rows, the test part included.",
        sound=f"{sound_text(sound, held_out)}. {equation} too sees only the training rows.",
        results=results,
        blocks=blocks,
        remarks=[*data.remarks, *failure_remarks(sound)],
        frames={"coefficients": coefficients},
    )


def _dataset(setting: Setting, table: Table) -> tuple[Dataset, str]:
    """The paper's three inputs, with each row's material as its mix, and a name for what is held out."""
    if setting.source:
        raise PavelabError("The modulus study holds out whole materials. Name their column with `group`, not `source`.")
    masonry = Sheet(table).find(words="rcm|masonry")
    if masonry and table.frame[masonry.name].nunique() < 2:
        masonry = None
    units = {"stress_unit": setting.stress_unit, "modulus_unit": setting.modulus_unit}
    worked = fit_specimens(table, ModulusOptions(specimen=masonry.name if masonry else setting.group, **units))  # type: ignore[arg-type]
    steps = pd.concat([specimen.sequences.assign(name=specimen.name) for specimen in worked.specimens])
    frame = pd.DataFrame({THETA: steps["theta_kpa"] / PA, TAU: steps["tau_kpa"] / PA, MR: steps["mr_mpa"]})
    remarks = [note for note in worked.notes if "`specimen`" not in note]  # a material's replicates belong together
    materials, held_out = steps["name"], "materials"
    if masonry:
        contents = dict(zip(table.categories(masonry.name), table.numbers(masonry.name, "%"), strict=True))
        frame.insert(0, RCM, materials.map(contents))
        held_out = "blends"
    else:
        remarks.append("No column gives several masonry contents (RCM), so Eq. 1 stands in for Eq. 2.")
    if materials.nunique() < LEAST_MIXES:
        materials, held_out = steps["s3_kpa"], "confining stresses"
        remarks.append("There are too few materials to hold one out: the errors hold for the tested ones only.")
    inputs = [name for name in frame.columns if name != MR]
    frame["Material"] = [f"M{code}" for code in pd.factorize(materials)[0]]
    data = prepare(replace(read(frame.reset_index(drop=True)), notes=()), MR, inputs, group="Material", source="none")
    names = "RCM " + steps["name"] if masonry else steps["name"]
    places = (tuple(f"{name}, sequence {step + 1}".removeprefix(", ") for step, name in names.items()),)
    return data.model_copy(update={"origin": table.origin, "remarks": tuple(remarks), "places": places}), held_out


def _stresses(coded: np.ndarray) -> tuple[np.ndarray, ...]:
    """σ3 and σd in kPa and, if it is there, RCM, from the paper's inputs."""
    *rcm, theta, tau = coded.T
    deviator = tau * PA / octahedral_shear(1.0)
    confining = (theta * PA - deviator) / bulk_stress(1.0, 0.0)
    return np.maximum(confining, 0), deviator, *rcm


def _fit_equation(data: Dataset, rows: np.ndarray) -> ModulusFit:
    s3, sd, *rcm = _stresses(data.X[rows])
    mr = 1000 * data.Y[rows, 0]
    return fit_masonry_blend(s3, sd, rcm[0], mr) if rcm else fit_modulus(s3, sd, mr, method=Method.NONLINEAR)


def _on_training_rows(data: Dataset, target: int, rows: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    try:
        fit = _fit_equation(data, rows)
    except PavelabError:  # these rows do not determine it, which counts as a failed run
        return lambda coded: np.full(len(coded), nan)
    return lambda coded: np.asarray(fit.predict(*_stresses(coded))) / 1000


def _on_all_rows(data: Dataset, target: int, rows: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    return _on_training_rows(data, target, np.arange(len(data.X)))


def _parts_grid(protocol: Comparison) -> Grid:
    """The paper's Table 1."""
    columns, parts = protocol.data.frame(), protocol.protocol.parts(0, 0)
    rows = [
        (name, part, len(chosen), *values.iloc[chosen].agg(["min", "max", "mean", "std"]))
        for name, values in columns.items()
        for part, chosen in (("training", parts.training), ("test", parts.test))
    ]
    frame = pd.DataFrame(rows, columns=["Column", "Part", "Rows", "Minimum", "Maximum", "Mean", "SD"])
    return Grid("Statistics by part", frame, "On the first split.")


def _hidden_units_grid(setting: Setting, data: Dataset) -> Grid:
    """As the paper's Table 4. Of its five sizes the text names only 10 and 20, so the others are ours."""
    networks = {str(units): _NETWORK.format(units) for units in _HIDDEN_UNITS}
    comparison = setting.by_row(data, networks, scheme("holdout", test_share=0.25))
    rows = [
        (
            int(units),
            *(
                all_scores(*pair)[score]
                for pair in comparison.first_split(0, units).values()
                for score in ("rmse", "r2")
            ),
        )
        for units in networks
    ]
    frame = pd.DataFrame(rows, columns=["Hidden units", "Training RMSE", "Training R²", "Test RMSE", "Test R²"])
    return Grid("Hidden units", frame, "On the first split.")
