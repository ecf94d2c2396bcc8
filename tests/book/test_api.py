"""The API reference has every public name."""

import inspect
import re
from importlib import import_module

import pytest

import teachal_lib
from teachal_lib import pruning

PUBLIC = ["", ".compare", ".queries", ".data", ".evidence", ".page", ".plots", ".widgets"]


@pytest.mark.parametrize("module", [f"teachal_lib{name}" for name in PUBLIC])
def test_each_public_name_has_an_entry_and_a_docstring(site, module):
    html = (site / "book/manual/api.html").read_text("utf-8")
    entries, found = (
        set(re.findall(r'id="(?:module-)?(teachal_lib[\w.]*)"', html)),
        import_module(module),
    )
    assert {f"{module}.{name}" for name in found.__all__} <= entries
    functions = filter(inspect.isfunction, (getattr(found, name) for name in found.__all__))
    assert all(function.__doc__ for function in functions)


def test_the_pruning_package_has_no_public_name_of_its_own():
    assert set(pruning.__all__) - set(teachal_lib.__all__) == {"Learner", "warm_up"}
