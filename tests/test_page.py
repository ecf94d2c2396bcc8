import inspect
import io
import itertools
import json
import re
from unittest import mock
from urllib.request import urlopen
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachal_lib import page

CLAIM = {"statement": "S", "criterion": "C", "verdict": "supported", "evidence": {}}


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "display", lambda data, **kw: outputs.append(data | kw))
    return outputs


def test_numbers_are_rounded_for_reading():
    values = [np.int64(12000), 0.04567, 1234.6, 3.2e-9, 2e12, -0.0, np.True_, np.inf, np.nan]
    expected = ["12,000", "0.0457", "1,235", "3.2e-9", "2e12", "0", "yes", "∞", "undefined"]
    assert list(map(page.readable, values)) == expected


def test_a_claim_records_its_evidence_unrounded_as_strict_json(shown):
    evidence = {"rate": np.float64(0.123456), "range": np.array([1, 2]), "ratio": np.nan}
    page.claim("teaching/theorem-9/error", **CLAIM | {"evidence": evidence})
    record = json.loads(json.dumps(shown[0]["metadata"]["teachal_claim"], allow_nan=False))
    assert record["evidence"] == {"rate": 0.123456, "range": [1, 2], "ratio": None}
    assert "rate: **0.123**" in shown[0]["text/markdown"]


@pytest.mark.parametrize(
    "bad", [{"id": "Theorem 9"}, {"verdict": "true"}, {"proof": "ok"}, {"evidence": {"a": {}}}]
)
def test_a_bad_claim_names_its_argument(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        page.claim(**{"id": "teaching/lemma-7"} | CLAIM | bad)


@pytest.mark.parametrize(
    ("got", "expected", "right"),
    [
        (0.1 + 0.2, 0.3, True),
        ("yes", "yes", True),
        (0.31, 0.3, False),
        (..., 1, False),
        (None, [1, 2], False),
        (1, [1, 1], False),
        ([1, 1], 1, False),
        ([..., 2], [1, 2], False),
        ("1", 1, False),
        (1, "yes", False),
        (np.nan, 1, False),
        (np.inf, np.inf, True),
        ((1, 0), [True, False], True),
    ],
)
def test_a_self_check(shown, got, expected, right):
    page.check("a", got, expected)
    assert shown[0]["metadata"]["teachal_check"] is right


@given(
    expected=st.lists(st.floats(-1e9, 1e9) | st.integers(-5, 5), min_size=1, max_size=3),
    rtol=st.sampled_from([0, 1e-5, 0.01, 0.1]),
    atol=st.sampled_from([1e-8, 0.002, 0.5]),
)
def test_a_seal_accepts_the_whole_tolerance_and_no_more(expected, rtol, atol):
    rtol = rtol or 1e-9 * (max(map(abs, expected)) > 10)  # floats resolve no finer there
    with mock.patch.object(page, "display") as display:

        def check(got, **how):
            page.check("a", got, **how)
            return display.call_args.kwargs["metadata"]

        seal = check(..., expected=expected, rtol=rtol, atol=atol)["teachal_seal"]
        errors = np.diag(atol + max(rtol, 1e-9) * np.abs(expected))
        for error, step in itertools.product(errors, [-9, -1.15, -1, -0.3, 0, 0.99, 1, 1.15, 2]):
            assert check(expected + step * error, **seal)["teachal_check"] == (abs(step) <= 1)


def test_text_in_a_table_stays_text(shown):
    page.table(pd.DataFrame({"<b>": ["<script>"]}))
    assert "&lt;script&gt;" in shown[0]["text/html"]
    assert "<b>" not in shown[0]["text/html"]


def test_source_sets_each_step_beside_its_own_lines_and_loses_none(shown):
    page.source(page.table, beside={"index =": "First $i$.", "html =": "Then show."})
    text = shown[0]["text/markdown"]
    rows = re.findall(r"<div>\s*(.*?)\s*</div>\s*````python\n(.*?)\n````", text, re.S)
    assert [(words, code.split()[0]) for words, code in rows] == [
        ("", "def"),
        ("First $i$.", "index"),
        ("Then show.", "html"),
    ]
    assert "\n".join(code for _, code in rows) == inspect.getsource(page.table).rstrip()


def test_source_refuses_a_step_that_the_code_does_not_have_there():
    with pytest.raises(ValueError, match="table has no line with 'def table' after"):
        page.source(page.table, beside={"html =": "", "def table": ""})


def offered(output):
    links = re.findall(r'download="(.*?)" href="(data:.*?)"', output["text/html"])
    return {name: urlopen(url).read() for name, url in links}


def test_an_offer_holds_the_picture_and_the_unrounded_numbers_the_same_each_time(
    shown, monkeypatch
):
    monkeypatch.setattr(plt, "show", plt.close)
    frame = pd.DataFrame({"rule": ["BTAL⁺", "a, b"], "error": [0.123456789, 0.5]})
    for _ in range(2):
        page.offer("figure-3", frame.plot(marker="o").figure, frame)
    assert shown[0] == shown[1]
    files = offered(shown[0])
    assert ElementTree.fromstring(files["figure-3.svg"]).tag.endswith("svg")
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(files["figure-3.csv"])), frame)


def test_a_table_is_offered_with_its_labels_and_its_name_stays_text(shown):
    page.offer('"<b>', None, pd.DataFrame({"n": [1]}, index=pd.Index(["skin"], name="data")))
    assert offered(shown[0]) == {"&quot;&lt;b&gt;.csv": b"data,n\nskin,1\n"}
