"""The stored table fits the faults, and a quick few of them still turn what it says."""

import pytest

from teachal_lib.files import PACKAGE
from tests.mutants.faults import FAULTS
from tests.mutants.harness import PINNED, stored, turned, verdicts

QUICK = {
    "The one-sided ball never grows": "queries/theorem3_one_sided",
    "No weight 1/p": "teaching/lemma7_concentration",
    "Bets against the leader after the label": "beyond/betting",
}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_fault_has_one_place_in_the_source(fault):
    assert (PACKAGE / fault.file).read_text("utf-8").count(fault.old) == 1


def test_every_fault_turned_a_verdict_and_the_sound_code_none():
    table = stored()
    assert [row["name"] for row in table["faults"]] == [fault.name for fault in FAULTS]
    assert all(row["turned"] and row["turned"].keys() <= PINNED.keys() for row in table["faults"])
    assert [row["turned"] for row in table["sound"]] == [{}, {}]


@pytest.mark.parametrize("name", QUICK)
def test_a_planted_fault_turns_the_verdicts_in_the_table(name):
    fault = next(fault for fault in FAULTS if fault.name == name)
    expected = next(row["turned"] for row in stored()["faults"] if row["name"] == name)
    found = verdicts([f"notebooks/{QUICK[name]}.ipynb"], fault)
    assert turned(found) == {id: expected[id] for id in expected if id in found} != {}
