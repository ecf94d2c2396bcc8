"""Rules by name: the built-in ones, and a researcher's own from a file."""

import dataclasses
import runpy
from functools import cache
from pathlib import Path
from typing import Any

from .betting import Betting
from .oracle import Teacher
from .rules import BTAL, IWAL, IWALD, Passive, Rule, TeacherFree

BUILT_IN: dict[str, type[Rule]] = {
    getattr(kind, "title", kind.__name__): kind
    for kind in (IWAL, IWALD, BTAL, TeacherFree, Betting, Passive)
}
GENERATION = " with generation"


def named_rule(
    name: str, *, teacher: Teacher | None = None, pool: Any = None, **options: Any
) -> Rule:
    """The rule called `name`, such as "IWAL-D", "BTAL with generation" or "file.py:MyRule".

    It gets the `teacher` and the `pool` if it has such fields, and the `options` of `Rule`.
    `n_new` applies only to a name that ends in "with generation", and is then 1 by default.
    """
    base, n_new = name.removesuffix(GENERATION), options.pop("n_new", 1)
    kind = BUILT_IN.get(base) or _own(base)
    generation = {"n_new": n_new} if base != name else {}
    return equipped(kind, teacher, pool, **options, **generation)


def equipped(rule: Rule | type[Rule], teacher: Teacher | None, pool: Any, **options: Any) -> Rule:
    """A rule like `rule`, or of that type, with this teacher and pool where it needs them."""
    names = {field.name for field in dataclasses.fields(rule)}
    options |= {k: value for k, value in (("teacher", teacher), ("pool", pool)) if k in names}
    return rule(**options) if isinstance(rule, type) else dataclasses.replace(rule, **options)


def _own(name: str) -> Rule | type[Rule]:
    file, _, variable = name.rpartition(":")
    if not file.endswith(".py"):
        raise ValueError(f"a rule is one of {', '.join(BUILT_IN)}, or FILE.py:NAME; got {name!r}")
    if not (path := Path(file).expanduser().resolve()).is_file():
        raise ValueError(f"there is no file {path} for the rule {name}")
    rules = _rules_in(path, path.read_bytes())
    if variable not in rules:
        raise ValueError(f"{file} has no Rule called {variable!r}. It has {list(rules)}")
    return rules[variable]


@cache
def _rules_in(path: Path, content: bytes) -> dict[str, Any]:
    """Run the file, once for each `content`, so that its rules are compiled once."""
    try:
        found = runpy.run_path(str(path))
    except Exception as error:
        raise ValueError(f"{path} failed with {type(error).__name__}: {error}") from error
    return {
        name: value
        for name, value in found.items()
        if issubclass(value if isinstance(value, type) else type(value), Rule) and value is not Rule
    }
