"""Self-improvement: hypotheses generated inside the hull, and the test that makes one teacher."""

import numpy as np
from scipy.spatial import ConvexHull

from teachal_lib.experiments.exact import Problem
from teachal_lib.experiments.self_improvement import History
from teachal_lib.plots.style import BLUE, COLOURS, GREEN, GREY, INK, RED
from teachal_lib.pruning import PaperLoss
from teachal_lib.widgets import plane
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, clock, counted, each, group, mark, panel, scene

ROUNDS = plane.frames(1, 3000, 64)
SHOWN = plane.frames(1, ROUNDS[-1], 400) - 1  # the rounds whose newborn is drawn
INPUTS, SHARPNESS = 100, 12
NEW, FIRST = COLOURS["BTAL with generation"], BLUE
VIEWS = ["Mixing", "Risks"]
TIME = axis("round t", 1, 1.2 * ROUNDS[-1], log=True)


def problem(size: int, distance: float, noise: float, seed: int) -> Problem:
    """Points labelled by the sign of x₂, and a ring of lines around that true boundary."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (INPUTS, 2))
    angle = 2 * np.pi * (np.arange(size) + rng.random()) / size
    H = plane.lines(3 * distance * np.cos(angle), distance * np.sin(angle), SHARPNESS)
    return Problem(X, np.where(X[:, 1] > 0, 1 - noise, noise), H, PaperLoss())


def outline(points: np.ndarray) -> np.ndarray:
    """The corners of the points' convex hull, in order."""
    return points if len(points) < 4 else points[ConvexHull(points, qhull_options="QJ").vertices]


def _spaces(run: History) -> list[Part]:
    trace, size, first = run.trace, len(run.problem.H), run.problem.best
    a, b = plane.coordinates(run.grown.H)
    stop, teacher = plane.lifetimes(trace), run.successor[ROUNDS - 1]
    old, new = np.arange(size), np.flatnonzero(np.isin(trace.born, SHOWN + 1))
    hulls = [outline(np.c_[a, b][trace.alive(t)]) for t in ROUNDS]
    life = {"start": trace.born[new], "stop": stop[new]}
    parameters = [
        mark("area", GREY, each(h[:, 0] for h in hulls), each(h[:, 1] for h in hulls),
             opacity=0.25, label="hull of the candidates"),
        mark("dots", FIRST, a[old], b[old], size=4, stop=stop[old], label="initial candidate"),
        mark("dots", GREY, a[old], b[old], shape="cross", start=stop[old], label="dropped"),
        mark("dots", NEW, a[new], b[new], size=2.4, opacity=0.7, label="generated", **life),
        mark("dots", GREEN, 0, 0, shape="star", size=8, label="true boundary"),
        mark("dots", INK, each(a[teacher]), each(b[teacher]), shape="ring", size=9, width=2.5,
             label="teacher"),
    ]  # fmt: skip
    X = run.problem.X
    data = [
        *plane.sample(X, np.where(np.arange(INPUTS) / INPUTS < run.problem.positive, 1, -1)),
        plane.across(
            FIRST, a[old], b[old], stop=stop[old], width=1.2, opacity=0.7, label="initial candidate"
        ),
        plane.across(NEW, a[new], b[new], width=1, opacity=0.15, **life),
        plane.across(INK, a[[first]], b[[first]], width=1.5, dashed=True, label="first teacher"),
        plane.moving_line(INK, a[teacher], b[teacher], width=3, label="teacher"),
    ]
    return [
        panel("Parameter space", axis("slope", -3.3, 3.3), axis("intercept", -1.15, 1.15),
              parameters, 0.8),
        panel("Data space", plane.X1, plane.X2, data, 0.8),
    ]  # fmt: skip


def _history(run: History, updates: np.ndarray) -> list[Part]:
    asked = SHOWN[run.trace.queried[SHOWN]]
    beta, steps = np.maximum(run.beta, -1), np.union1d(SHOWN, np.r_[updates, updates + 1])
    steps = steps[steps < len(run.t)]
    test = [
        mark("area", GREEN, [1, 1e4, 1e4, 1], [0, 0, 1, 1], opacity=0.15),
        mark("segments", INK, 1, 0, x2=1e4, y2=0, width=1.5),
        mark("text", INK, 1.2, 0, text="β > 0: new teacher", anchor="start", dy=-6),
        mark("dots", NEW, asked + 1, beta[asked], start=asked + 1, size=2.2),
        mark("dots", INK, updates + 1, beta[updates], start=updates + 1, shape="diamond", size=7,
             label="teacher replaced"),
    ]  # fmt: skip
    t, first, top = steps + 1, run.problem.risk, max(0.6, 1.05 * run.leader_risk.max())
    risk = [
        mark("line", NEW, t, run.leader_risk[steps], start=t, label="leader's risk"),
        mark("line", INK, t, (first - run.delivered)[steps], start=t, width=3,
             label="teacher's risk"),
        mark("line", RED if run.scale < 1 else GREEN, t, (first - run.promised)[steps], start=t,
             dashed=True, label="Corollary 12's bound on it"),
    ]  # fmt: skip
    return [
        panel("The test of Eq. (9)", TIME, axis("β of the newborn", -1.05, 0.3), test, 0.8),
        panel("Who is better?", TIME, axis("true risk", 0, top), risk, 0.8),
    ]


def self_improvement(seed: int = 0) -> Widget:
    """BTAL with generation on a small class of poor lines, where Eq. (9) has room to fire."""

    def draw(size: int, distance: float, noise: float, scale: float) -> Part:
        run = History(problem(size, distance, noise, seed), ROUNDS[-1], 0.1, seed, scale)
        updates, k = np.flatnonzero(run.successor != run.teacher), ROUNDS - 1
        counts, risks = np.searchsorted(updates, ROUNDS), run.grown.risks
        heading = {
            "title": "BTAL with generation",
            "colour": NEW,
            "summary": each(
                f"{born:,} generated, teacher updates: {count}"
                for born, count in zip(run.trace.labels[k], counts, strict=True)
            ),
            "warning": "below the paper's slack" * (scale < 1),
        }
        words = each(
            f"After {counted(t, 'round')} the leader's risk is {risks[leader]:.3f} and the "
            f"teacher's {risks[teacher]:.3f}. To replace the teacher, a newborn must look better "
            f"than it by at least {needed:.2g}."
            for t, leader, teacher, needed in zip(
                ROUNDS, run.trace.leader[k], run.successor[k], run.radius[k], strict=True
            )
        )
        pairs = zip(VIEWS, _spaces(run), _history(run, updates), strict=True)
        groups = [group(panels, view=view, **heading) for view, *panels in pairs]
        return scene(groups, [words], clock=clock("Round t", ROUNDS, 150))

    return Widget(
        "Self-improvement",
        "Press Play. Does the learner mix a better line than its teacher, and does the test come "
        "to believe it? How does the distance from the truth change that?",
        "The initial class is a ring of poor lines, and its best member is the first teacher. "
        "After each label BTAL mixes two good candidates into a new one, which lies inside their "
        "hull. β is how much better than the teacher the newborn looks, less an allowance of "
        "(1 + feedback)·Δ_{t}; values below −1 are drawn at −1. Above 0, the newborn becomes the "
        "teacher. Only a sample of the later newborns is drawn. The loss is the paper's own. "
        "With generation the paper's proofs have a gap, so Corollary 12's line is a claim, not a "
        "guarantee.",
        [
            Control("distance", "Distance from truth", 1.0, [0.1, 0.25, 0.5, 0.75, 1.0], (0.05, 1)),
            Control("size", "Size of the class", 6, [6], (3, 60)),
            Control("noise", "Label noise", 0.0, [0.0, 0.05, 0.1, 0.2, 0.3], (0, 0.5)),
            Control("scale", "Slack scale", 1.0, [0.01, 0.03, 0.1, 0.3, 1.0], (0.01, 3), log=True),
        ],
        draw,
    )  # fmt: skip
