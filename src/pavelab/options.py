"""Options declared once, as the fields of a dataclass. Each front is made from the declaration.

>>> @dataclass(frozen=True, kw_only=True)
... class CoreOptions(Options):
...     diameter: Annotated[float, Option("Diameter", "The core's diameter.", unit="mm", within=(20, 200))]
...     ends: Annotated[Literal["sawn", "capped"], Option("Ends", "How the ends were prepared.")] = "sawn"
>>> CoreOptions.of(diameter=100, ends="capped").arguments()
['--diameter', '100', '--ends', 'capped']
"""

import dataclasses
import inspect
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, TypeVar, Union, get_args, get_origin

from pavelab.errors import PavelabError, gather, raise_all

Kind = Literal[
    "number", "integer", "flag", "text", "choice", "pair", "texts", "numbers", "named texts", "named numbers",
    "specification", "table", "path",
]  # fmt: skip

Function = TypeVar("Function", bound=Callable[..., Any])

_KINDS: dict[Any, Kind] = {
    float: "number",
    int: "integer",
    bool: "flag",
    str: "text",
    tuple[float, float]: "pair",
    Sequence[str]: "texts",
    Sequence[float]: "numbers",
    Mapping[str, str]: "named texts",
    Mapping[str, float]: "named numbers",
}
_PYTHON_TYPES = {
    "number": "float",
    "integer": "int",
    "flag": "bool",
    "text": "str",
    "pair": "(float, float)",
    "texts": "str or list of str",
    "numbers": "float or list of float",
    "named texts": "dict of str to str",
    "named numbers": "dict of str to float",
    "specification": "str, path or Specification",
    "table": "path, DataFrame or Table",
    "path": "str or path",
}
# An option that is repeated on the command line gives one item each time.
_SINGULAR = {
    "details": "detail",
    "inputs": "input",
    "models": "model",
    "prices": "price",
    "settings": "set",
    "targets": "target",
    "units": "unit",
}


def flag(name: str) -> str:
    """An option's name on the command line."""
    return f"--{_SINGULAR.get(name, name).replace('_', '-')}"


@dataclass(frozen=True)
class Option:
    """What people are told of an option. Its type and default are those of the field that it annotates.

    Attributes
    ----------
    label : str
        A few words for the app's form, without the unit.
    help : str
        A sentence for `--help` and the docstring.
    unit : str
        The unit of a number.
    within : (float, float), optional
        The possible values of each number.
    metavar : str
        What `--help` shows for the value, if not the unit.
    short : str
        A one-letter flag, such as "-t".
    offers : tuple of str
        The usual values of a text, which the form lists.
    blank : str
        What the form calls leaving a choice or a flag as it is.
    parts : mapping of str to str
        The form's fields for a pair's two numbers, or for a mapping's usual keys: each one's name and label.
    off : str
        The word that turns a flag off, if not "no-NAME".
    more : bool
        The form folds it away until it is needed.
    kind : str, optional
        For a type written in quotes, to keep imports light: "specification", "table" (a file or a DataFrame),
        "path", or a kind whose items are passed on as they are.
    """

    label: str
    help: str
    _: dataclasses.KW_ONLY
    unit: str = ""
    within: tuple[float, float] | None = None
    metavar: str = ""
    short: str = ""
    offers: tuple[str, ...] = ()
    blank: str = ""
    parts: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    off: str = ""
    more: bool = False
    kind: Kind | None = None


@dataclass(frozen=True)
class Field:
    """One declared option. `default` is None for one that is `required`."""

    name: str
    option: Option
    kind: Kind
    choices: tuple[str, ...]
    default: Any
    required: bool

    @property
    def off(self) -> str:
        return self.option.off or f"no-{self.name.replace('_', '-')}"

    def checked(self, value: Any) -> Any:
        """A value in the declared type. It may come as text, as from a command or a form."""
        if value is None or (self.required and isinstance(value, list | tuple) and not value):
            if self.required:
                raise PavelabError(f"Give `{self.name}`. {self.option.help}", options=[self.name])
            return self.default
        match self.kind:
            case "number" | "integer":
                return self._number(value)
            case "choice" if value not in self.choices:
                raise PavelabError(f"`{self.name}` must be one of {', '.join(self.choices)}; it is {value!r}.")
            case "flag" if value not in (True, False):
                raise PavelabError(f"`{self.name}` must be True or False; it is {value!r}.")
            case "pair" if len(_items(value)) != 2:
                raise PavelabError(f"`{self.name}` takes two numbers. {self.option.help}")
            case "pair" | "numbers":
                return tuple(map(self._number, _items(value)))
            case "texts":
                return tuple(_items(value))
            case "named texts":
                return named_values(value, self.name)
            case "named numbers":
                return {key: self._number(item) for key, item in named_values(value, self.name).items()}
        return value

    def _number(self, value: Any) -> float:
        try:
            number = float(value.removesuffix("%") if isinstance(value, str) else value)
        except (TypeError, ValueError):
            raise PavelabError(f"`{self.name}` needs a number, with a point for decimals; it is {value!r}.") from None
        low, high = self.option.within or (-math.inf, math.inf)
        if not (low <= number <= high and math.isfinite(number)):
            unit = f" {self.option.unit}".rstrip()
            bounds = f"lie between {low:g} and {high:g}{unit}" if high < math.inf else f"be at least {low:g}{unit}"
            raise PavelabError(f"`{self.name}` must {bounds if self.option.within else 'be finite'}; it is {number:g}.")
        if self.kind == "integer" and not number.is_integer():
            raise PavelabError(f"`{self.name}` must be a whole number; it is {number:g}.")
        return int(number) if self.kind == "integer" else number

    def arguments(self, value: Any) -> list[str]:
        """The value as it is typed after a command."""
        if self.kind == "flag":
            return [flag(self.name) if value else f"--{self.off}"]
        if self.kind == "pair":
            return [flag(self.name), *map(typed, value)]
        if isinstance(value, Mapping):
            value = [f"{key}={typed(item)}" for key, item in value.items()]
        items = value if isinstance(value, list | tuple) else [value]
        return [word for item in items for word in (flag(self.name), typed(item))]


def typed(value: Any) -> str:
    """One value as it is typed. Data that is in no file has a placeholder."""
    if isinstance(value, int | float):
        return f"{value:.15g}"
    return str(value) if isinstance(value, str | os.PathLike) else str(getattr(value, "path", None) or "FILE")


def _items(value: Any) -> list[Any]:
    is_estimator = hasattr(value, "fit")  # a forest can be iterated over
    return list(value) if isinstance(value, Iterable) and not (isinstance(value, str) or is_estimator) else [value]


def named_values(written: Any, option: str) -> dict[str, Any]:
    """A mapping, or texts written NAME=VALUE, as a dict."""
    if hasattr(written, "items"):
        return dict(written.items())
    found: dict[str, str] = {}
    for text in _items(written or ()):
        name, equals, value = (part.strip() for part in str(text).rpartition("="))
        if not (name and equals):
            raise PavelabError(f'Cannot read "{text}" for `{option}`. Write it as "NAME=VALUE".')
        if found.setdefault(name, value) != value:
            raise PavelabError(f"`{option}` gives {name!r} twice. Keep one.")
    return found


def _field(declared: dataclasses.Field[Any]) -> Field:
    annotation, option = get_args(declared.type)
    if get_origin(annotation) in (Union, UnionType) and not option.kind:
        (annotation,) = (member for member in get_args(annotation) if member is not NoneType)
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    default = declared.default if declared.default_factory is dataclasses.MISSING else declared.default_factory()
    required = default is dataclasses.MISSING
    kind = option.kind or ("choice" if choices else _KINDS[annotation])
    return Field(declared.name, option, kind, choices, None if required else default, required)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Subclass it as a frozen, keyword-only dataclass whose fields are `Annotated[type, Option(...)]`.

    Values are checked when it is made. None stands for an option's default.
    """

    @classmethod
    @cache
    def fields(cls) -> tuple[Field, ...]:
        """The options as they are shown: those required, the class's own, then those that it inherits."""
        order = [name for base in cls.__mro__ for name in inspect.get_annotations(base)]
        declared = (field for field in dataclasses.fields(cls) if get_origin(field.type) is Annotated)
        return tuple(sorted(map(_field, declared), key=lambda field: (not field.required, order.index(field.name))))

    @classmethod
    def of(cls, **values: Any) -> Self:
        """The options from a user's values. Every one that is missing or wrong is named in the same error."""
        names = [field.name for field in cls.fields()]
        for unknown in values.keys() - set(names):
            near = get_close_matches(unknown, names) or names
            raise PavelabError(f"There is no option {unknown!r}. Did you mean {', '.join(f'`{n}`' for n in near)}?")
        return cls(**dict.fromkeys(names) | values)

    @classmethod
    def parameters(cls) -> list[inspect.Parameter]:
        """The options as the keywords of a function's signature."""
        keyword, empty = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.empty
        defaults = {f.name: empty if f.required else None if f.default in ((), {}) else f.default for f in cls.fields()}
        return [inspect.Parameter(name, keyword, default=default) for name, default in defaults.items()]

    def __post_init__(self) -> None:
        fields = self.fields()
        values = gather(*(partial(field.checked, getattr(self, field.name)) for field in fields))
        for field, value in zip(fields, values, strict=True):
            object.__setattr__(self, field.name, value.copy() if isinstance(value, dict) else value)
        raise_all(map(PavelabError, self.conflicts()))

    def conflicts(self) -> Iterator[str]:
        """A message for each way in which the options do not go together."""
        yield from ()

    def changed(self) -> Iterator[tuple[Field, Any]]:
        """The options that differ from their defaults, with their values."""
        for field in self.fields():
            value = getattr(self, field.name)
            if value is not field.default and (field.kind == "table" or value != field.default):
                yield field, value

    def arguments(self) -> list[str]:
        """The `changed` options, as they are typed after a command."""
        return [word for field, value in self.changed() for word in field.arguments(value)]

    def files(self) -> list[str | os.PathLike[str]]:
        """The files that the options name, which a result must not be written over."""
        values = (getattr(self, f.name) for f in self.fields() if f.kind in ("specification", "table", "path"))
        return [value for value in values if isinstance(value, str | os.PathLike)]


def parameters_section(declared: type[Options]) -> str:
    """The options as the Parameters of a NumPy-style docstring."""
    entries = []
    for field in declared.fields():
        option = field.option
        kind = _PYTHON_TYPES.get(field.kind) or "{" + ", ".join(map(repr, field.choices)) + "}"
        default = ", optional" if field.default in (None, (), {}) else f", default {field.default!r}"
        unit = f" In {option.unit}." if option.unit else ""
        offers = f" Such as {', '.join(map(repr, option.offers))}." if option.offers else ""
        entries.append(f"{field.name} : {kind}{'' if field.required else default}\n    {option.help}{unit}{offers}")
    return "\n".join(entries)


def takes(declared: type[Options]) -> Callable[[Function], Function]:
    """Show the options in a function's signature, for its `**keywords`, and at "{options}" in its docstring."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [
            one.replace(annotation=one.empty) for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD
        ]
        added = [one for one in declared.parameters() if one.name not in signature.parameters]
        function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", parameters_section(declared))
        return function

    return decorate
