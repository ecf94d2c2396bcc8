"""The candidate set of two rules, side by side, as it shrinks."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from teachal_lib.experiments.exact import Problem
from teachal_lib.plots.style import COLOURS, GREY, INK, RED
from teachal_lib.pruning import (
    BTAL,
    IWAL,
    IWALD,
    Betting,
    PaperLoss,
    Passive,
    Rule,
    Teacher,
    TeacherFree,
    wealth,
)
from teachal_lib.widgets import plane
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, clock, counted, each, group, mark, panel, scene

RULES = ["IWAL", "IWAL-D", "BTAL", "Teacher-free", "Betting", "Passive"]
SIZE, INPUTS, SHARPNESS, SHOWN = 200, 300, 12, 80
ROUNDS = plane.frames(1, 30_000, 57)
CLOCK = clock("Round t", ROUNDS, 5000)
ASPECT, EXCESS = 0.8, axis("true risk over h*'s", -0.03, 0.45)
VIEWS = ["Data space", "Parameter space", "Against the slack", "All three"]
UNSCALED = ("Betting", "Passive")  # the rules that have no slack
AFTER = each(f"After {counted(t, 'round')}, " for t in ROUNDS)
BOUGHT, ASKED = (
    (axis(x, 0.8, 1.2 * ROUNDS[-1], log=True), axis(y, -0.06 * top, 1.06 * top))
    for x, y, top in [("labels asked for", "candidates left", SIZE), ("round t", "share asked", 1)]
)
TOP = 0.5  # of the loss panel: larger gaps are drawn at this height


@lru_cache(maxsize=8)
def problem(noise: float, seed: int) -> Problem:
    """Random lines, on points labelled by x₂ > 0.4·x₁ − 0.1 and flipped with chance `noise`."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (INPUTS, 2))
    H = plane.lines(rng.uniform(-2, 2, SIZE), rng.uniform(-1, 1, SIZE), SHARPNESS)
    above = X[:, 1] > 0.4 * X[:, 0] - 0.1
    return Problem(X, np.where(above, 1 - noise, noise), H, PaperLoss())


def turned(w: np.ndarray, degrees: float) -> np.ndarray:
    """The line w, turned about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([cos * w[0] - sin * w[1], sin * w[0] + cos * w[1], w[2]])


class Side:
    """One rule's run, and the parts of the picture that show it."""

    def __init__(
        self, name: str, noise: float, delta: float, scale: float, turn: float, seed: int
    ) -> None:
        self.name, self.colour, self.seed = name, COLOURS[name], seed
        self.problem = p = problem(noise, seed)
        self.teacher = turned(p.H.W[p.best], turn)
        self.run = run = plane.Watched(p, self._rule(delta, scale), ROUNDS, seed)
        self.slope, self.intercept = plane.coordinates(p.H)
        self.leader, self.stop = run.seen(run.trace.leader), plane.lifetimes(run.trace)
        self.left, self.labels = run.seen(run.trace.n_candidates), run.seen(run.trace.labels)
        test = self._wealth() if name == "Betting" else self._losses()
        self.panels = [self._data_space(turn), self._parameter_space(), test]
        self.heading = self._heading()
        self.sentences = self._sentences()

    def _rule(self, delta: float, scale: float) -> Rule:
        X, w = self.problem.X, self.teacher
        if self.name == "BTAL":
            return BTAL(Teacher(lambda rows: rows @ w[:2] + w[2], X), delta=delta, scale=scale)
        if self.name == "IWAL-D":
            return IWALD(X, delta=delta, scale=scale)
        plain = {"IWAL": IWAL, "Teacher-free": TeacherFree, "Betting": Betting, "Passive": Passive}
        return plain[self.name](delta=delta, scale=scale)

    def _data_space(self, turn: float) -> Part:
        p, run, best = self.problem, self.run, [self.problem.best]
        x = np.linspace(-1, 1, 17)
        heights = self.slope[:, None] * x + self.intercept[:, None]
        band = np.array([np.r_[heights[a].min(0), heights[a].max(0)[::-1]] for a in run.alive])
        coins = np.random.default_rng([self.seed, 3]).random(SHOWN)
        now = p.X[run.seen(run.stream[0])]
        words = [
            f"p = {chance:.2g}, {'asked' if asked else 'skipped'}"
            for chance, asked in zip(
                run.seen(run.trace.p), run.seen(run.trace.queried), strict=True
            )
        ]
        marks = [
            mark("area", self.colour, np.r_[x, x[::-1]], each(band), opacity=0.16),
            mark("area", GREY, [], [], opacity=0.3, label="where candidates disagree"),
            *plane.sample(p.X[:SHOWN], np.where(coins < p.positive[:SHOWN], 1, -1)),
            plane.across(self.colour, self.slope, self.intercept, stop=self.stop, width=1,
                         opacity=each(np.clip(2 / np.sqrt(self.left), 0, 0.9)), linked=True),
            plane.across(INK, self.slope[best], self.intercept[best], label="best line h*"),
            *([self._teacher_line()] if turn else []),
            mark("dots", INK, each(now[:, 0]), each(now[:, 1]), shape="ring", size=6, width=2.5,
                 label="this round's point"),
        ]  # fmt: skip
        return panel("Data space", plane.X1, plane.X2, marks, ASPECT, each(words))

    def _teacher_line(self) -> Part:
        normal, bias = self.teacher[:2], self.teacher[2]
        length = np.hypot(*normal)
        foot, along = -bias * normal / length**2, 3 * np.array([-normal[1], normal[0]]) / length
        ends = np.column_stack([foot - along, foot + along])
        return mark("line", COLOURS["Teacher"], *ends, dashed=True, width=1.5, label="teacher")

    def _parameter_space(self) -> Part:
        a, b, best = self.slope, self.intercept, self.problem.best
        marks = [
            mark("dots", GREY, a, b, start=self.stop, size=1.6, opacity=0.6, label="dropped"),
            mark("dots", self.colour, a, b, stop=self.stop, size=3.2, linked=True,
                 label=f"{self.name} candidate"),
            mark("dots", INK, a[best], b[best], shape="star", size=8, stop=self.stop[best],
                 label="h*"),
            mark("dots", RED, a[best], b[best], shape="cross", size=7, width=4,
                 start=self.stop[best], label="h*, if dropped"),
            mark("dots", INK, each(a[self.leader]), each(b[self.leader]), shape="ring", size=9,
                 width=1, label="leader"),
        ]  # fmt: skip
        x, y = axis("slope", -2.1, 2.1), axis("intercept", -1.05, 1.05)
        return panel("Parameter space", x, y, marks, ASPECT)

    def _against_risk(self, heights: np.ndarray) -> list[Part]:
        """Each candidate as a dot, at its true risk and its height in each frame."""
        p, heights = self.problem, np.where(self.run.alive, heights.round(3), np.nan)
        return [
            mark("dots", self.colour, p.risks - p.risk, each(heights), size=2.6, linked=True,
                 label=f"{self.name} candidate"),
            mark("dots", INK, 0, each(heights[:, [p.best]]), shape="star", size=8, label="h*"),
        ]  # fmt: skip

    def _losses(self) -> Part:
        run, losses = self.run, self.run.losses()
        gaps = losses - losses[np.arange(len(ROUNDS)), self.leader, None]
        slack = np.nan_to_num(run.latest(run.trace.slack), nan=np.inf, posinf=np.inf)
        height, notes = np.minimum(slack, 1), [f"{s:.3g}" if s < np.inf else "" for s in slack]
        marks = [
            mark("segments", INK, -1, each(height), x2=1, y2=each(height), width=1.5, label="slack")
        ]
        if self.name == "IWAL-D":  # each candidate has its own slack, between Δ_t and 2Δ_t
            band = np.minimum(slack[:, None] * [1, 1, 0.5, 0.5], 1)
            marks.append(mark("area", INK, [-1, 1, 1, -1], each(band), opacity=0.15))
            notes = [f"{s / 2:.2g} to {s:.2g}" if s < np.inf else "" for s in slack]
        if self.name == "Passive":
            marks, notes = [], ["never drops"] * len(ROUNDS)
        marks += self._against_risk(gaps.clip(0, TOP))
        y = axis("excess loss", -0.04, 1.04 * TOP)
        return panel("Loss against slack", EXCESS, y, marks, ASPECT, each(notes))

    def _wealth(self) -> Part:
        """Betting has no slack: it drops a candidate once the bets against it have won 2/δ."""
        goal = 2 / self.run.rule.delta
        won = np.array([wealth(self.run.until(t)) for t in ROUNDS])
        marks = [mark("segments", INK, -1, goal, x2=1, y2=goal, width=1.5, label="goal")]
        marks += self._against_risk(np.maximum(won, 0.1))
        y = axis("wealth", 0.06, 2 * goal, log=True)
        return panel("Wealth against goal", EXCESS, y, marks, ASPECT, f"2/δ = {goal:.3g}")

    def _heading(self) -> dict[str, object]:
        lost = self.stop[self.problem.best]
        caution = "" if self.run.rule.guaranteed else "no guarantee"
        counts = zip(self.left, self.labels, strict=True)
        return {
            "title": self.name,
            "colour": self.colour,
            "summary": each(f"{left} left, {counted(n, 'label')}" for left, n in counts),
            "warning": each(f"h* lost in round {lost:,}" if t >= lost else caution for t in ROUNDS),
            "paired": True,
        }

    def _sentences(self) -> list[str]:
        kept = self.run.alive[:, self.problem.best]
        return [
            f"{self.name} has asked for {counted(labels, 'label')} and keeps {left} of {SIZE} "
            + "candidates, "
            + ("h* among them. " if has_best else "but has lost h*. ")
            for labels, left, has_best in zip(self.labels, self.left, kept, strict=True)
        ]

    def curves(self, dashed: bool) -> list[list[Part]]:
        """Its marks in the two charts of cost: faint for the whole run, solid up to this frame."""
        spent = np.where(self.labels > 0, self.labels, np.nan)
        return [
            [
                mark("line", self.colour, x, y, opacity=0.25),
                mark("line", self.colour, x, y, start=ROUNDS, width=3, dashed=dashed,
                     label=self.name),
                mark("dots", self.colour, each(x), each(y), size=5.5),
            ]
            for x, y in [(spent, self.left), (ROUNDS, self.labels / ROUNDS)]
        ]  # fmt: skip


class Shown(NamedTuple):
    """All that scenes need of a side. It leaves out the run, which is far larger."""

    groups: list[Part]  # one for each of VIEWS
    words: Part
    solid: list[list[Part]]
    dashed: list[list[Part]]


@lru_cache(maxsize=256)
def _shown(*settings: Any) -> Shown:
    side = Side(*settings)
    layouts = [*([one] for one in side.panels), side.panels]
    groups = [group(p, view=view, **side.heading) for p, view in zip(layouts, VIEWS, strict=True)]
    return Shown(groups, each(side.sentences), side.curves(False), side.curves(True))


def shown(name: str, noise: float, delta: float, scale: float, turn: float, seed: int) -> Shown:
    """A rule's run, shared by all scenes that differ only in settings that it ignores."""
    delta = 0.1 if name == "Passive" else delta
    scale = 1.0 if name in UNSCALED else scale
    return _shown(name, noise, delta, scale, turn * (name == "BTAL"), seed)


def _charts(first: Shown, second: Shown) -> list[Part]:
    left, asked = (a + b for a, b in zip(first.solid, second.dashed, strict=True))
    return [
        panel("What the labels buy", *BOUGHT, left, ASPECT),
        panel("What the rounds cost", *ASKED, asked, ASPECT),
    ]


_STORY = (
    f"Both rules start from the same {SIZE} lines and see the same stream of points. "
    "A rule asks for a label with probability p, the most that two of its candidates' losses "
    "can differ at the point, so it mostly asks inside the shaded region. It drops a candidate "
    "whose loss exceeds the leader's by more than a slack. h* is the line of least true risk."
)


def candidate_set(seed: int = 0) -> Widget:
    """Any two rules on one stream: in data space, in parameter space, and against the slack."""

    def draw(first: str, second: str, **settings: float) -> Part:
        a, b = (shown(name, **settings, seed=seed) for name in (first, second))
        text: list[str | Part] = [AFTER, a.words, b.words]
        if settings["scale"] != 1:
            text += [
                f"{name} has no slack to scale. " for name in UNSCALED if name in (first, second)
            ]
        if settings["turn"] and "BTAL" not in (first, second):
            text.append("Neither rule consults the teacher.")
        return scene([*a.groups, *b.groups, group(_charts(a, b), view="Cost")], text, clock=CLOCK)

    return Widget(
        "Candidate set",
        "Drag the round back and press Play. Which rule narrows the field sooner? Then raise the "
        "noise and lower the slack scale. Does the best line, h*, survive?",
        _STORY + " In parameter space each line is one dot. Against the slack plots each "
        "candidate's importance-weighted loss, less the leader's, against its true risk, less "
        f"that of h*; gaps above {TOP} are drawn at {TOP}. The black line is the slack at "
        "the last label, which may lie above the panel. Betting has no slack to scale: its "
        "panel shows what the bets against each candidate have won, starting from 1. Under "
        "All three, point at a candidate to find it in each panel. The teacher is h* turned by "
        "the chosen angle, and only BTAL consults it.",
        [
            Control("first", "First rule", "IWAL", RULES),
            Control("second", "Second rule", "BTAL", RULES),
            Control("noise", "Label noise", 0.05, [0.0, 0.05, 0.15, 0.25, 0.4], (0, 0.5)),
            Control("delta", "Failure chance δ", 0.1, [0.1], (1e-6, 0.99), log=True),
            Control(
                "scale", "Slack scale", 1.0, [0.003, 0.03, 0.1, 0.3, 1.0], (0.001, 3), log=True
            ),
            Control("turn", "Teacher's error (°)", 0, [0, 45, 90, 135, 180], (0, 180)),
        ],
        draw,
    )


def front_page(seed: int = 0) -> Widget:
    """IWAL beside BTAL, with nothing to set."""

    def draw() -> Part:
        a, b = (shown(name, 0.05, 0.1, 1.0, 0, seed) for name in ("IWAL", "BTAL"))
        groups = [a.groups[0], b.groups[0], group(_charts(a, b), view="Cost")]
        return scene(groups, [AFTER, a.words, b.words], clock=CLOCK)

    return Widget(
        "IWAL beside BTAL",
        "Drag the slider back and press Play. Both learners see the same points. Which one closes "
        "in on the best line sooner?",
        _STORY
        + " The closer BTAL's leader is to a teacher, here h* itself, the smaller its slack.",
        [],
        draw,
    )
