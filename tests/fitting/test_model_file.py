import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pavelab
from pavelab.examples import example_path

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def small():
    return pavelab.fit(example_path("sma.csv"), "MS", model="tree").to_bytes()


def rewritten(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    content = json.loads(members["model.json"])
    change(content, members)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in (members | {"model.json": json.dumps(content)}).items():
            archive.writestr(name, member)
    return packed.getvalue()


def opened(folder, data):
    (folder / "model.pavelab").write_bytes(data)
    return pavelab.load(folder / "model.pavelab")


def test_a_loaded_model_is_the_same(sma_model, tmp_path):
    sma_model.save(tmp_path / "ms.pavelab")
    loaded = pavelab.load(tmp_path / "ms.pavelab")
    new = example_path("new-mixes.csv")
    pd.testing.assert_frame_equal(loaded.predict(new), sma_model.predict(new), check_exact=True)
    assert loaded.to_bytes() == sma_model.to_bytes()
    assert [path.name for path in tmp_path.iterdir()] == ["ms.pavelab"]


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("format-*/*.pavelab")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_files_of_every_released_format_open_whole(path):
    """These files are kept for good. Never make them again."""
    expected = pd.read_csv(path.with_suffix(".csv"), keep_default_na=False, na_values=[""]).fillna({"outside data": ""})
    answer = pavelab.load(path).predict(path.parent / "mixes.csv")
    pd.testing.assert_frame_equal(answer, expected, rtol=1e-7, check_dtype=False)


def test_a_newer_format_is_refused(small, tmp_path):
    with pytest.raises(pavelab.PavelabError, match="format 99, from a newer pavelab"):
        opened(tmp_path, rewritten(small, lambda content, _: content.update(format=99)))


def test_changed_numbers_are_caught_by_the_probes(small, tmp_path):
    def shift(content, _):
        content["model"]["fits"][0]["predictor"]["form"]["intercept"] = 1

    with pytest.raises(pavelab.PavelabError, match="no longer gives the predictions"):
        opened(tmp_path, rewritten(small, shift))


def test_a_pickle_inside_is_not_opened(small, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]), allow_pickle=True)
    with pytest.raises(pavelab.PavelabError, match="damaged"):
        opened(tmp_path, rewritten(small, lambda _, members: members.update({"0.npy": pickled.getvalue()})))


def works_or_is_refused(folder, data):
    try:
        return len(opened(folder, data).predict(example_path("new-mixes.csv"))) == 3
    except pavelab.PavelabError:
        return True


@given(st.data())
def test_damaged_bytes_raise_only_our_error(small, tmp_path_factory, data):
    cut, noise = data.draw(st.integers(0, len(small))), data.draw(st.binary(max_size=8))
    damaged = small[:cut] + noise + small[cut + len(noise) :] * data.draw(st.booleans())
    assert works_or_is_refused(tmp_path_factory.getbasetemp(), damaged)


def test_damaged_fields_raise_only_our_error(small, tmp_path):
    rng = np.random.default_rng(0)
    values = [None, -1, 0, 10**6, 0.5, "", "0", "7", "12", [], [0], {}]

    def damage(node, _):
        while True:
            keys = list(node) if isinstance(node, dict) else range(len(node))
            key = keys[rng.integers(len(keys))]
            if not (node[key] and isinstance(node[key], dict | list)) or rng.random() < 0.1:
                node[key] = values[rng.integers(len(values))]
                return
            node = node[key]

    for _ in range(200):
        assert works_or_is_refused(tmp_path, rewritten(small, lambda content, files: damage(content["model"], files)))
