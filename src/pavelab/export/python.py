"""A model as one Python file with a function `predict`, which needs NumPy alone."""

import math
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined

from pavelab.export import about
from pavelab.export.python_forms import Module, expression_lines, form_function
from pavelab.fitting.model import OUTSIDE, Model
from pavelab.fitting.outside import UNLIKE_ANY
from pavelab.fitting.predictor import Features

_DOMAIN_ARRAYS = ("numeric", "levels", "centre", "spread", "landmarks", "whitening")


def python_file(model: Model, original: Model | None) -> bytes:
    """Users' text enters the program through `repr` alone, and never in a comment or a docstring."""
    module = Module()
    targets = [
        {
            "name": target.name,
            "features": module.function("features", "x, blank", _feature_lines(module, fit.predictor.features)),
            "form": form_function(module, fit.predictor.form),
            "floor": -math.inf if fit.predictor.floor is None else fit.predictor.floor,
            "widths": [tuple(width) for width in about.widths(fit)],
            "control": target.control and (target.control.control.name, target.control.measured.name),
        }
        for target, fit in zip(model.targets, model.fits, strict=True)
    ]
    domains = [
        {name: module.array(name, getattr(domain, name)) for name in _DOMAIN_ARRAYS}
        | {"reach": repr(domain.reach), "furthest": repr(domain.furthest)}
        for domain in about.domains(model)
    ]
    environment = Environment(
        loader=PackageLoader("pavelab.export"), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["repr"] = repr
    program = environment.get_template("standalone.py.jinja").render(
        interval=about.INTERVAL,
        is_stand_in=original is not None,
        notes=[f"{about.headline(model, original)}.", *about.notes(model, original)],
        inputs=about.tested_inputs(model),
        typical=zip(model.inputs, model.typical_mix().values(), strict=True),
        source=model.data.source,
        targets=targets,
        domains=domains,
        module=module,
        outside=OUTSIDE,
        unlike_any=UNLIKE_ANY,
    )
    return program.encode()


def _feature_lines(module: Module, features: Features) -> Iterator[str]:
    yield f"x = np.where(blank, np.array({features.fill.tolist()})[:, None], x)"
    yield "return ["
    for feature in features.columns:
        j = feature.input
        if feature.formula is not None:
            value = module.function("formula", "x", expression_lines(feature.formula)) + "(x)"
        else:
            value = {
                "value": f"x[{j}]",
                "is": f"x[{j}] == {feature.code}",
                "blank": f"blank[{j}]",
                "code": f"np.where(x[{j}] < 0, nan, x[{j}])",
            }[feature.kind]
        yield f"    ({feature.name!r}, {value}),"
    yield "]"
