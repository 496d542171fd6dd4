"""Stand-ins for the data that four of the papers do not publish.

Sizes, means and spreads are the papers'. How results depend on inputs is made up here unless a docstring says
otherwise, so a score on these tables is no evidence of accuracy.
"""

import numpy as np
import pandas as pd

from pavelab.lab import modulus

# Tables 1 to 3 of the Marshall paper: mean, SD, least and greatest, then the correlations of the first four.
MARSHALL_STATISTICS = {
    "Pb (%)": (4.06, 0.66, 2.5, 5.5),
    "Gmb": (2.363, 0.032, 2.290, 2.431),
    "Gmm": (2.501, 0.038, 2.427, 2.599),
    "Gsb": (2.660, 0.033, 2.625, 2.751),
    "MS (kg)": (1358, 109.4, 1024, 1680),
    "MF (0.25 mm)": (10.97, 1.70, 6.4, 15.1),
}
_MARSHALL_CORRELATIONS = np.array(
    [
        [1, 0.3697, -0.6758, -0.0874],
        [0.3697, 1, 0.3504, 0.6770],
        [-0.6758, 0.3504, 1, 0.6963],
        [-0.0874, 0.6770, 0.6963, 1],
        [-0.0901, 0.5236, 0.2662, 0.1727],
        [0.9029, 0.4555, -0.5247, 0.1522],
    ]
)
# Table 2 of the RCC paper.
_RCC_MIXES = {
    "Coarse aggregate (kg/m3)": (1014.9, 184.2, 585, 1325),
    "Fine aggregate (kg/m3)": (855.87, 225.7, 272.5, 1263),
    "SCM (kg/m3)": (86.26, 72.23, 0, 272.5),
    "Water (kg/m3)": (129.29, 39.57, 78, 336.25),
    "Total binder (kg/m3)": (311.6, 66.44, 200, 672.5),
}
_RCC_RESULTS = {
    "Compressive strength (MPa)": (621, (33.276, 16.553, 1.88, 83)),
    "Tensile strength (MPa)": (326, (3.1828, 1.2761, 0.14, 6.4)),
    "Flexural strength (MPa)": (290, (4.498, 1.864, 0.4, 8.9)),
}
# Section 3.1 of the plastic paper: rows, mean and SD. It gives no SD for flow.
_PLASTIC_RESULTS = {
    "Air voids{} (%)": (177, 3.71, 0.96),
    "Marshall stability{} (kN)": (242, 15.13, 4.71),
    "Marshall flow{} (mm)": (198, 3.9, 1.0),
    "ITS{} (MPa)": (100, 0.78, 0.48),
    "TSR{} (%)": (106, 85, 8.99),
}


def _scaled(values: np.ndarray, mean: float, sd: float, low: float, high: float) -> np.ndarray:
    return np.clip(mean + sd * (values - values.mean()) / values.std(), low, high)


def _shared(rng: np.random.Generator, groups: np.ndarray, columns: int) -> np.ndarray:
    """Standard normal values, half of whose variance is common to a group."""
    return (rng.normal(size=(groups.max() + 1, columns))[groups] + rng.normal(size=(len(groups), columns))) / np.sqrt(2)


def marshall_table(seed: int) -> pd.DataFrame:
    """343 mixes of 25 projects with the published correlations. The volumetrics follow from their identities."""
    rng = np.random.default_rng(seed)
    projects = np.sort(np.arange(343) % 25)
    among, with_results = _MARSHALL_CORRELATIONS[:4], _MARSHALL_CORRELATIONS[4:]
    inputs = _shared(rng, projects, 4) @ np.linalg.cholesky(among).T
    slopes = np.linalg.solve(among, with_results.T)
    unexplained = np.sqrt(1 - np.sum(slopes * with_results.T, axis=0))
    values = np.column_stack([inputs, inputs @ slopes + unexplained * _shared(rng, projects, 2)])
    frame = pd.DataFrame(
        {name: _scaled(z, *row) for z, (name, row) in zip(values.T, MARSHALL_STATISTICS.items(), strict=True)}
    ).round(3)
    ps, va = 100 - frame["Pb (%)"], 100 * (1 - frame["Gmb"] / frame["Gmm"])
    vma = 100 - frame["Gmb"] * ps / frame["Gsb"]
    derived = {"Ps (%)": ps, "Va (%)": va, "VMA (%)": vma, "VFA (%)": 100 * (1 - va / vma)}
    return frame.assign(**derived, Project=[f"P{project + 1}" for project in projects])


def rcc_table(seed: int) -> pd.DataFrame:
    """621 specimens of 207 mixes, each at three of the paper's ages. Strength follows water/binder and age."""
    rng = np.random.default_rng(seed)
    mixes = np.repeat(np.arange(207), 3)
    frame = pd.DataFrame({name: _scaled(rng.normal(size=207), *row)[mixes] for name, row in _RCC_MIXES.items()}).round()
    scm, water, binder = (frame[name].to_numpy() for name in list(_RCC_MIXES)[2:])
    age = np.ravel([(rng.choice([1, 3, 7, 7]), 28, rng.choice([90, 90, 180])) for _ in range(207)])
    potential = np.exp(-1.5 * water / (binder - 0.5 * scm) + 0.15 * rng.normal(size=207)[mixes])
    strength = potential * age / (4 + 0.85 * age)
    frame["Age (day)"] = age
    for (name, (rows, statistics)), power in zip(_RCC_RESULTS.items(), (1, 0.7, 0.7), strict=True):
        results = _scaled(strength**power * rng.lognormal(0, 0.05, len(mixes)), *statistics)
        frame[name] = np.where(np.arange(len(mixes)) < rows, results.round(2), np.nan)
    return frame


def modulus_table(seed: int) -> pd.DataFrame:
    """The paper's eight blends on 16 T 307 stress states: its Eq. 2, with scatter of about the size of its RMSE."""
    rng = np.random.default_rng(seed)
    steps = modulus.t307_sequences(modulus.Material.BASE)
    rcm = np.repeat([0, 10, 20, 30, 45, 60, 80, 100], len(steps))
    s3, sd = np.tile([(step.confining, step.maximum_axial) for step in steps], (8, 1)).T
    scatter = np.exp(0.13 * _shared(rng, np.repeat(np.arange(8), len(steps)), 1)[:, 0])
    mr = modulus.masonry_blend(s3, sd, rcm, 1850, 0.54, -0.13, 0.08) / 1000 * scatter
    stresses = {"Confining stress (kPa)": s3, "Deviator stress (kPa)": sd}
    return pd.DataFrame({"RCM (%)": rcm, **stresses, "Mr (MPa)": np.round(mr, 1)})


def plastic_table(seed: int) -> pd.DataFrame:
    """242 mixes from 35 articles. The effect of plastic has a part for its type and a part for the article."""
    rng = np.random.default_rng(seed)
    articles = np.sort(np.arange(242) % 35)

    def by_article(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, 35).round(2)[articles]

    kinds, dose = rng.integers(3, size=35)[articles], rng.uniform(1, 12, 242).round(1)
    fineness = by_article(0.35, 0.6)
    frame = pd.DataFrame(
        {
            "Article": articles + 1,
            **{f"Passing {size} mm (%)": (100 * (size / 19) ** fineness).round(1) for size in (0.075, 2.36, 9.5)},
            "Aggregate absorption (%)": np.where(articles % 6 == 0, np.nan, by_article(0.4, 3)),
            "Bitumen content (%)": by_article(4.5, 6.5),
            "Penetration": by_article(40, 95),
            "Plastic type": np.array(["PE", "PET", "PP"])[kinds],
            "Plastic content (%)": dose,
            "Plastic particle size (mm)": by_article(0.5, 6),
            "Mixing process": np.where(by_article(0, 1) < 0.5, "Dry", "Wet"),
        }
    )
    for name, (rows, mean, sd) in _PLASTIC_RESULTS.items():
        control = mean * rng.lognormal(0, 0.8 * sd / mean, 35)[articles]
        response = rng.normal(size=3)[kinds] + rng.normal(size=35)[articles]
        change = 0.3 * sd / mean * (response * np.sin(dose / 5) + 0.3 * rng.normal(size=242))
        frame[name.format(" control")] = control.round(3)
        frame[name.format("")] = np.where(np.arange(242) < rows, (control * np.exp(change)).round(3), np.nan)
    return frame
