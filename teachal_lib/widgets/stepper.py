"""The label-and-seed learner in the plane, one query at a time."""

from itertools import groupby
from typing import Any

import numpy as np

from teachal_lib.plots.style import BLUE, COLOURS, GREEN, GREY, INK, ORANGE
from teachal_lib.queries import POLICIES, Step, instances, learn
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, clock, counted, each, group, mark, panel, scene

POINTS, BATCH = 250, 8  # a frame shows up to BATCH labels at once
CLASSES = [(BLUE, "disc"), (ORANGE, "square")]
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
CHART = 2 * SQUARE  # the lines x₁ = tilt·x₂ + offset that the version space panel covers


def clip(polygon: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """The part of a convex polygon where [x, y, 1] @ half ≥ 0 for each row of `halves`."""
    for half in halves:
        side, kept = polygon @ half[:2] + half[2], []
        for i in range(len(polygon)):
            if (side[i - 1] < 0) != (side[i] < 0):
                share = side[i - 1] / (side[i - 1] - side[i])
                kept.append(polygon[i - 1] + share * (polygon[i] - polygon[i - 1]))
            if side[i] >= 0:
                kept.append(polygon[i])
        polygon = np.reshape(kept, (-1, 2))
    return polygon


def version_space(guess: Step) -> np.ndarray:
    """The (tilt, offset) of the lines, with class 1 on their right, that pass every cut so far."""
    assert guess.frame is not None and guess.cuts is not None
    to_line = (2 * guess.cls - 1) * np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
    return clip(CHART, guess.cuts @ np.linalg.solve(guess.frame, to_line))


class Story:
    """The frames of a recorded run: for each, its step, its words and its marks in both panels."""

    def __init__(self, X: np.ndarray, steps: list[Step]) -> None:
        self.X = X
        self.steps: list[Step] = []
        self.words: list[str] = []
        self.data: list[list[Part]] = []
        self.spaces: list[Part] = []
        self.backdrop: list[Part] = []
        self.outlines: dict[int, list[Part]] = {0: [], 1: []}
        self.space = self.whole = self._space(CHART, CHART[:0], [])
        self._add(Step("start", np.full(len(X), -1), 0, 0, 0), "No class is known yet.", [])
        for kind, run in groupby(enumerate(steps), lambda pair: pair[1].kind):
            numbered = list(run)
            if kind == "label":
                for start in range(0, len(numbered), BATCH):
                    self._labels([step for _, step in numbered[start : start + BATCH]])
                continue
            for i, step in numbered:
                if kind == "guess":
                    self.guess = step
                elif kind in ("seed", "free cut"):
                    self._cut(step, steps[i + 1 : i + 2])
                else:
                    (self._ellipsoid if kind == "ellipsoid" else self._piece)(step)
        self.backdrop = []
        self._add(steps[-1], "Done: the answers prove the class of every point.", [])

    def _add(self, step: Step, words: str, marks: list[Part]) -> None:
        self.steps.append(step)
        self.words.append(words)
        self.data.append(self.backdrop + marks)
        self.spaces.append(self.space)

    def _rings(self, rows: Any, size: float = 7) -> Part:
        return mark("dots", INK, *self.X[rows].T, shape="ring", size=size, width=size / 4)

    def _labels(self, steps: list[Step]) -> None:
        words = f"Rounding: LABEL on {counted(len(steps), 'random point')}."
        if steps[0].n_seeds:
            words = "One last LABEL checks that the two kinds of answer agree."
        self._add(steps[-1], words, [self._rings([step.point for step in steps])])

    def _ellipsoid(self, step: Step) -> None:
        assert step.ellipsoid and step.rows is not None and step.sample is not None
        angle, colour = np.linspace(0, 2 * np.pi, 49), CLASSES[step.cls][0]
        circle = np.c_[np.cos(angle), np.sin(angle)]
        x, y = (step.ellipsoid.centre + circle @ np.linalg.inv(step.ellipsoid.to_ball)).T
        self.backdrop = [*self.backdrop, mark("area", colour, x, y, opacity=0.13)]
        self.outlines[step.cls].append(mark("line", colour, x, y, width=1, opacity=0.6))
        self._add(
            step,
            f"Rounding: an ellipse around {counted(len(step.sample), 'point')} labelled "
            f"{step.cls}. The "
            f"free points in it, {len(step.rows)} in all, join piece {step.cls} whatever their "
            "class.",
            [mark("line", colour, x, y), self._rings(step.sample)],
        )

    def _piece(self, step: Step) -> None:
        assert step.rows is not None
        members = mark("dots", GREEN, *self.X[step.rows].T, size=5, opacity=0.25)
        self.backdrop, self.space = [*self.outlines[step.cls], members], self.whole
        words = (
            f"Piece {step.cls} has {counted(len(step.rows), 'point')}. "
            f"Which of them are in class {step.cls}?"
        )
        self._add(step, words, [])

    def _cut(self, step: Step, following: list[Step]) -> None:
        guess = self.guess
        assert guess.frame is not None and step.rows is not None
        line = guess.frame @ guess.w
        before = version_space(guess)
        cuts = following and following[0].kind == "guess"
        after = version_space(following[0]) if cuts else before
        marks, centre = [], []
        if line[:2].any():
            foot, along = -line[2] * line[:2] / (line[:2] @ line[:2]), line[1::-1] * [-1, 1]
            ends = foot + np.outer([-4, 4], along / np.hypot(*along))
            marks.append(mark("line", INK, *ends.T))
            if (2 * guess.cls - 1) * line[0] > 0:
                centre.append(mark("dots", INK, *(-line[1:] / line[0]), size=5.5))
        if step.kind == "free cut":
            words = "The guess gets a known point wrong, and finding that costs no query."
            marks.append(self._rings(step.rows, 9))
        else:
            side = clip(2 * SQUARE, np.array([-line if step.cls == guess.cls else line]))
            marks.insert(0, mark("area", GREY, *side.T, opacity=0.25))
            asked = counted(len(step.rows), "point")
            words = f"SEED on {asked} of the piece: any in class {step.cls}? "
            if step.point is None:
                words += "No: the guess was right there."
            else:
                words += "Yes, the ringed one. The guess was wrong."
                marks.append(self._rings([step.point], 9))
        if not np.array_equal(before, after):
            words += " That cuts the version space."
        self.space = self._space(before, after, centre)
        self._add(step, words, marks)
        self.space = self._space(after, CHART[:0], [])

    def _space(self, before: np.ndarray, after: np.ndarray, centre: list[Part]) -> Part:
        """The panel, zoomed in by a power of two to fit the version space."""
        reach = np.abs(before).max(axis=0, initial=1e-4)
        x, y = 1.05 * 2 ** np.ceil(np.log2(reach) - 1e-9)
        marks = [
            mark("area", GREEN, *before.T, opacity=0.2, label="version space"),
            mark("area", GREEN, *after.T, opacity=0.5, label="what this step leaves of it"),
            mark("dots", INK, 0, 0, shape="star", size=8, label="true boundary"),
            *centre,
        ]
        share = (2.1 / x) * (2.1 / y)
        zoom = f"area enlarged ×{share:,.0f}" if share > 1.5 else ""
        return panel("Version space", axis("tilt", -x, x), axis("offset", -y, y), marks, 0.9, zoom)

    def points(self) -> list[Part]:
        """Every point, grey until the frame in which its class is known."""
        known = np.array([step.known for step in self.steps])
        since, y = (known >= 0).argmax(axis=0), known[-1]
        marks = [mark("dots", GREY, *self.X.T, size=2.2, stop=since, label="class unknown")]
        for cls, (colour, shape) in enumerate(CLASSES):
            marks.append(
                mark("dots", colour, *self.X[y == cls].T, shape=shape, size=3.2,
                     start=since[y == cls], label=f"class {cls}")
            )  # fmt: skip
        return marks


def label_and_seed(seed: int = 0) -> Widget:
    """Rounding and cutting planes on two classes in the plane, step by step."""
    key = [
        mark("dots", GREEN, [], [], size=5, opacity=0.3, label="in the piece"),
        mark("line", INK, [], [], label="guess"),
        mark("area", GREY, [], [], opacity=0.25, label="side that SEED asks about"),
    ]

    def draw(method: str, gamma: float, policy: str) -> Part:
        slab = instances.slab(POINTS, 2, gamma, seed)
        result = learn(slab.X, slab.oracle(policy, seed), 2, method.lower(), seed, record=True)
        story = Story(slab.X, result.steps)
        points, x, y = story.points(), axis("x₁", -1.3, 1.3), axis("x₂", -1.3, 1.3)
        layers = each([*marks, *points, *key] for marks in story.data)
        summary = each(
            f"{counted(s.n_labels, 'label')}, {counted(s.n_seeds, 'seed')}, "
            f"{np.sum(s.known >= 0)} of {POINTS} known"
            for s in story.steps
        )
        panels = [panel("Data space", x, y, layers, 0.9), each(story.spaces)]
        picture = group(panels, title=method, colour=COLOURS[method], summary=summary)
        found = [i for i, s in enumerate(story.steps) if s.kind == "seed" and s.point is not None]
        start = (found[:4] or [len(story.steps) - 1])[-1]  # a few cuts in, where there are any
        spent = counted(result.n_labels, "label"), counted(result.n_seeds, "seed")
        total = f" (In all: {' and '.join(spent)}.)"
        steps = clock("Step", np.arange(len(story.steps)), start, pace=900)
        return scene([picture], [each(story.words), total], clock=steps)

    return Widget(
        "Label and seed",
        "Go back to step 0 and walk through the run: labels, ellipses, then seeds. "
        "When the margin shrinks, which count grows: labels or seeds?",
        "Two classes lie on either side of a gap γ. First the learner labels random points and "
        "wraps each class's sample in ellipses, which splits the points into two pieces. Then, in "
        "each piece, it guesses a line and asks SEED for a point on the wrong side. Each such "
        "point cuts the version space: the lines x₁ = tilt·x₂ + offset that are still possible. "
        "That panel zooms in as it shrinks, and its dot is the guess, if that lies in the panel. "
        " The policy is how SEED "
        "chooses among valid answers. Plain moves each cut to pass through the guess, as its "
        "guarantee requires. Fast does not, and reuses known points for free cuts.",
        [
            Control("method", "Learner", "Plain", ["Plain", "Fast"]),
            Control("gamma", "Margin γ", 0.01, [0.001, 0.01, 0.03, 0.1, 0.5], (0.001, 0.5),
                    log=True),
            Control("policy", "Seed policy", "far", POLICIES),
        ],
        draw,
    )  # fmt: skip
