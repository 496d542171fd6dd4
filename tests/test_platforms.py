"""What pip would choose on each platform. `python benchmarks/platforms.py` checks that those wheels exist."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


def allows(name, version, **platform):
    requirements = map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])
    applying = [r for r in requirements if r.name == name and (not r.marker or r.marker.evaluate(platform))]
    return bool(applying) and all(version in requirement.specifier for requirement in applying)


@pytest.mark.parametrize(("python", "self_contained"), [("3.11", "2.0.3"), ("3.12", "3.5.0"), ("3.14", "3.5.0")])
def test_a_mac_never_gets_an_xgboost_that_needs_homebrew(python, self_contained):
    mac = {"sys_platform": "darwin", "python_version": python}
    assert allows("xgboost", self_contained, **mac)
    assert not any(allows("xgboost", version, **mac) for version in ("2.1.0", "3.2.0", "3.4.1"))


def test_an_intel_mac_gets_a_numba_that_has_a_wheel():
    intel, arm = ({"sys_platform": "darwin", "platform_machine": machine} for machine in ("x86_64", "arm64"))
    assert allows("numba", "0.62.1", **intel) and not allows("numba", "0.63.0", **intel)
    assert allows("numba", "0.63.0", **arm)
