"""Mix design, replayed on Yeh's concrete strengths with the results hidden until a mix is "tested"."""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from measuring import data_folder, print_table, seconds

import pavelab
from pavelab.design import PROBABILITY, design
from pavelab.models.folds import folds_by_mix

FIRST_TESTS = 10
TOP_SHARE = 0.02
LIMITS = (20, 25, 30, 35, 40, 45, 50)  # MPa


def trials_to_the_top(mixes: pd.DataFrame, is_top: np.ndarray, seed: int) -> int:
    """How many single trials it takes to test a top mix, starting from ten that are not."""
    tested = list(np.random.default_rng(seed).choice(np.flatnonzero(~is_top), FIRST_TESTS, replace=False))
    strength, hidden = mixes.columns[-1], mixes.iloc[:, :-1]
    while not is_top[tested[-1]]:
        model = pavelab.fit(mixes.iloc[tested], strength)
        untested = hidden.drop(index=tested)
        chosen = design(model, maximize="strength/cement", trials=1, candidates=untested).trials
        tested.append(untested.index[chosen.index[0]])
    return len(tested) - FIRST_TESTS


def held_out_chances(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each specimen and strength limit, the probability from a model without its mix, and whether it passed."""
    strength, chances, passed = frame.columns[-1], [], []
    mixes = frame.groupby(list(frame.columns[:-2])).ngroup().to_numpy()
    for training, held_out in folds_by_mix(mixes, 3, np.random.default_rng(0)):
        model, unseen = pavelab.fit(frame.iloc[training], strength), frame.iloc[held_out]
        for limit in LIMITS:
            ranked = design(model, require=f"strength >= {limit}", candidates=unseen.drop(columns=strength)).proposals
            chances += ranked[PROBABILITY].tolist()
            passed += (unseen[strength].to_numpy()[ranked.index] >= limit).tolist()
    return np.array(chances), np.array(passed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30)
    seeds = parser.parse_args().seeds
    frame = pavelab.read(data_folder() / "concrete-yeh.xls").frame
    cement, *_, age, strength = frame.columns

    at_28 = frame[frame[age] == 28].drop(columns=age)
    mixes = at_28.groupby(list(at_28.columns[:-1]), as_index=False, sort=False).mean()
    efficiency = mixes[strength] / mixes[cement]
    is_top = (efficiency.rank(ascending=False) <= TOP_SHARE * len(mixes)).to_numpy()
    trials = Parallel(-1)(delayed(trials_to_the_top)(mixes, is_top, seed) for seed in range(seeds))
    at_random = (len(mixes) - FIRST_TESTS + 1) / (is_top.sum() + 1)  # the mean, drawing without replacement

    chances, passed = held_out_chances(frame)
    sure, just_sure = chances >= 0.9, (chances >= 0.9) & (chances < 0.95)

    model = pavelab.fit(frame, strength)
    prices = {"cement": 0.12, "slag": 0.06, "fly ash": 0.04, "superplasticizer": 2}
    search = seconds(lambda: design(model, require="strength >= 45", minimize="cost", prices=prices, trials=5))
    print_table(
        ["Figure", "Measured", "Bar"],
        [
            [
                f"Mean trials to one of the {is_top.sum()} best of {len(mixes)} mixes in strength per kg of cement, "
                f"{seeds} seeds (median {np.median(trials):g}, most {max(trials)})",
                float(np.mean(trials)),
                f"≤ {at_random / 4:.1f}, a quarter of random choice's {at_random:.1f}",
            ],
            [f"Passed, of {sure.sum()} held-out cases given 90 % or more (%)", 100 * passed[sure].mean(), "≥ 85"],
            [f"The same, of the {just_sure.sum()} given 90 to 95 % (%)", 100 * passed[just_sure].mean(), ""],
            ["One search with a goal and 5 trials (s)", search, "≤ 5"],
        ],
    )


if __name__ == "__main__":
    main()
