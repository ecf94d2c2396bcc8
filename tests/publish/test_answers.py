import pytest

from teachal_lib import page
from teachal_lib.publish import answers, source

SET_UP = "import math\nfrom teachal_lib import page\nsize = 10 * seed + 7"


@pytest.fixture
def run(monkeypatch):
    """Run code after the set-up, and return its outputs as a notebook would keep them."""

    def outputs(code, **names):
        shown = []
        monkeypatch.setattr(page, "display", lambda data, **more: shown.append(data | more))
        exec(f"{SET_UP}\n{code}", {"seed": 0} | names)
        return shown

    return outputs


@pytest.fixture
def seal(book, run):
    def sealed(code):
        book.write("index", SET_UP, ("self-check", code))
        cell = {"source": code, "outputs": run(code, answer=0)}
        return answers.sealed(source.notebooks(book.root)[0], cell)

    return sealed


def said(outputs):
    return " ".join(output["text/markdown"] for output in outputs)


def test_only_the_students_side_of_a_check_is_kept(seal, run):
    code = seal(
        "from math import factorial\nsecret = factorial(7)  # 5040\ntwice = 2 * answer\n"
        "page.check('Twice', twice, secret + math.pi, atol=0.5)"
    )
    assert code.startswith("twice = 2 * answer\npage.check('Twice', twice, atol=0.5, seal='")
    assert not any(word in code for word in ("factorial", "secret", "pi", "504"))
    assert said(run(code, answer=2521.5, seed=3)) == "Twice: **right**."
    assert said(run(code, answer=2522)) == "Twice: **not yet**."


def test_an_answer_that_follows_the_parameters_is_judged_only_at_their_defaults(seal, run):
    code = seal("wanted = size + 1\npage.check('Size', answer, wanted)")
    assert said(run(code, answer=8)) == "Size: **right**."
    for answer in (8, 18):
        assert "only for the parameters" in said(run(code, answer=answer, seed=1))


@pytest.mark.parametrize(
    "code", ["for n in (1, 2):\n    page.check('n', answer, n)", "page.check('n', 1, expected=1)"]
)
def test_a_check_that_cannot_be_sealed_stops_the_build(seal, code):
    with pytest.raises(ValueError, match=r"index\.ipynb: write each self-check"):
        seal(code)
