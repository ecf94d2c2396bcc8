"""Give each lesson from its slides: press the keys that it names, and read what it has in bold."""

import re

import pytest
from playwright.sync_api import expect

from teachal_lib.files import SHIPPED

FOLDER = SHIPPED / "book" / "lessons"
NAMES = sorted(path.stem for path in FOLDER.glob("*.md"))
KEYS = {"→": "ArrowRight"}
STATE = re.compile(r"^> <a .+</a>\n\n", re.MULTILINE)
# For each step, its bold words and its keys, in order.
SCRIPTS = """() => [...document.querySelectorAll(".teachal-slide-link")]
  .map((link) => link.closest("section"))
  .map((step) => step.querySelectorAll(":scope > :not(section) :is(strong, kbd)"))
  .map((nodes) => [...nodes].map((node) => [node.localName, node.textContent]))"""
# What a frame says: its widget, without the controls, or else the section that its plot is from.
WORDS = """() => {
  const widget = document.querySelectorAll(".tw-present :is(.tw-picture, .tw-status, .tw-log)");
  const section = document.querySelector(location.hash || "article");
  return widget.length ? [...widget].map((part) => part.innerText).join(" ") : section.textContent;
}"""


@pytest.fixture(params=NAMES)
def lesson(request):
    return (FOLDER / f"{request.param}.md").read_text(encoding="utf-8")


def pattern(words):
    """Matches the words, but not as part of a longer number or word."""
    loose = (re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    return rf"(?<![\w−])(?<!\d[.,]){r'\s+'.join(loose)}(?!\w|[.,]\d)"


def unchecked(step):
    """The numbers in a step that the browser test would not compare with the screen."""
    rest = re.sub(r'\*\*.+?\*\*|href=".+?"|\]\(.+?\)|(Theorem|Lemma|Figure) \d+', "", step)
    pieces = rest.split("$")
    prose, maths = " ".join(pieces[::2]), " ".join(pieces[1::2])
    return re.findall(r"\d[\d.,]*", prose) + re.findall(r"\d[.,]?\d+", maths)


def test_the_parts_fill_ninety_minutes(lesson):
    starts, ends, parts = zip(*re.findall(r"\| (\d+)–(\d+) \| (.+?) \|", lesson), strict=True)
    assert (*starts, "90") == ("0", *ends)
    assert list(parts) == re.findall(r"## (\d\..+)", lesson)


def test_each_exercise_exists(lesson):
    exercises = re.findall(r"(Exercise \d)\]\((.+?)\)", lesson)
    assert len(exercises) == lesson.count("Exercise ") > 0
    for exercise, page in exercises:
        assert f"### {exercise}" in (FOLDER / page).read_text(encoding="utf-8"), page


def test_each_number_about_a_widget_is_in_bold(lesson):
    steps = [step for step in re.split(r"\n#+ ", lesson) if STATE.search(step)]
    assert len(steps) == lesson.count(".html?") > 0  # each state is the last line of a slide
    assert [(step, found) for step in steps if (found := unchecked(step))] == []


def test_a_wrong_or_unchecked_number_is_noticed():
    assert unchecked("Lemma 7 has $1/p$ and **5 labels**, or 6 at $p = 0.5$") == ["6", "0.5"]
    texts = ["h* has 5 labels.", "h* has 5 labelsets", "h* has 6 labels"]
    assert [t for t in texts if re.search(pattern("h* has 5 labels"), t)] == texts[:1]
    assert not re.search(pattern("5"), "15, 0.5, 1,5, −5, 5.1, 5,000 and 50")


@pytest.mark.parametrize("name", NAMES)
def test_each_slide_shows_what_its_step_says(site, browser, name):
    tab, faults = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True), []
    tab.on("requestfailed", lambda r: r.url.startswith("file:") or faults.append(r.url))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.goto((site / "book" / "lessons" / f"{name}.html").as_uri())
    tab.click(".teachal-slides a")
    scripts = tab.evaluate(SCRIPTS)
    for number, script in enumerate(scripts, 1):
        slide = tab.locator(f".teachal-deck > :nth-child({number})[aria-current=true]")
        title, iframe = slide.locator("h2").inner_text(), slide.locator("iframe")
        bold = [words for tag, words in script if tag == "strong"]
        assert bool(bold) == bool(iframe.count()), f"{title}: bold and a picture go together"
        if bold:
            frame = iframe.element_handle().content_frame()
            frame.wait_for_selector(".tw-present[aria-busy=false], .teachal-shown > *")
            assert not any(frame.locator(".tw-present .tw-note").all_text_contents()), title
        for tag, words in script:
            if tag == "kbd":
                tab.keyboard.press(KEYS.get(words, words))
                if words == "Space":  # it plays to the end, and then offers to play again
                    expect(frame.get_by_role("button", name="Play")).to_be_visible(timeout=60_000)
            elif not re.search(pattern(words), said := frame.evaluate(WORDS)):
                faults.append(f"{title}: {words!r} is not in {' '.join(said.split())[-400:]!r}")
        tab.keyboard.press("PageDown")
    tab.close()
    assert len(scripts) > 1
    assert faults == []
