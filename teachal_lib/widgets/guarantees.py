"""The bounds of Theorems 3, 9 and 13 beside what runs of the three algorithms achieve."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from teachal_lib.experiments.exact import Problem, tilted_lines
from teachal_lib.experiments.self_improvement import History
from teachal_lib.plots.style import COLOURS, GREEN, GREY, INK
from teachal_lib.pruning import BTAL, IWAL, Hyperplanes, Trace
from teachal_lib.pruning import bounds as formulas
from teachal_lib.widgets import plane
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.scene import Part, axis, clock, each, group, mark, panel, scene

T = plane.frames(100, 10**6, 41)
ROUNDS, GENERATING = 100_000, 4000  # how long the runs are: generation costs the square of it
LEANS = {"good": 0.1, "poor": 6.0}  # how far each teacher leans on the useless feature
THEOREMS = {  # the algorithm that each is about, and how its run is marked
    3: ("IWAL", "ring", 3.6),
    9: ("BTAL", "disc", 2.4),
    13: ("BTAL with generation", "cross", 2.6),
}
ACROSS = axis("rounds T", T[0], T[-1], log=True)
RISK = axis("leader's risk", 0.005, 5, log=True)
SHARE = axis("labels per round", 0.03, 100, log=True)
EACH_T = each(T)


@dataclass(frozen=True)
class Observed:
    """A run's measurements for each value of T that it reached."""

    risk: np.ndarray  # R(ĥ_T)
    share: np.ndarray  # labels / T
    feedback: np.ndarray  # the mean of F(ĥ_{T−1}) and F(ĥ_T)
    promised: np.ndarray  # Σα_t of Corollary 12

    @classmethod
    def of(cls, problem: Problem, trace: Trace, teacher: Any, promised: Any) -> Observed:
        """`teacher` and `promised` hold one value, or one for each round."""
        k = T[np.less_equal(T, len(trace.p))] - 1
        teachers, sums = (np.broadcast_to(v, trace.p.shape)[k - 1] for v in (teacher, promised))
        feedback = np.mean(
            [problem.distance(teachers, trace.leader[j]) for j in (k - 1, k)], axis=0
        )
        return cls(problem.risks[trace.leader[k]], trace.labels[k] / T[: len(k)], feedback, sums)


@lru_cache(maxsize=32)
def measure(
    teacher: str, size: int, delta: float, seed: int
) -> tuple[float, float, float, dict[int, Observed]]:
    """Return R(h*), θ, ε, and a run for each theorem."""
    lean = np.r_[0, LEANS[teacher], np.linspace(-9, 9, size - 2)]
    H = Hyperplanes(np.column_stack([np.ones(size), lean, np.zeros(size)]))
    whole = replace(tilted_lines(noise=0.005), H=H)
    taught, epsilon = whole.teaching_class(whole.epsilons[1])
    iwal, _ = whole.run(IWAL(delta=delta), ROUNDS, seed)
    btal, _ = taught.run(BTAL(taught.teacher(), delta=delta), ROUNDS, seed)
    grown = History(taught, GENERATING, delta, seed)
    runs = {
        3: Observed.of(whole, iwal, whole.best, 0),
        9: Observed.of(taught, btal, taught.best, 0),
        13: Observed.of(grown.grown, grown.trace, grown.teacher, grown.promised),
    }
    return whole.risk, max(whole.theta, taught.theta), epsilon, runs


def _extended(values: np.ndarray) -> np.ndarray:
    """One value for each T: past the end of a run, its last."""
    return np.pad(values, (0, len(T) - len(values)), "edge")


def _chart(title: str, y: Part, bound: dict[int, np.ndarray], seen: dict[int, np.ndarray]) -> Part:
    low, high = y.fields["low"], y.fields["high"]
    marks = [
        mark("area", GREY, T[[0, -1, -1, 0]], [1, 1, high, high], opacity=0.3),
        mark("text", INK, T[-1] / 1.2, high, text="vacuous", anchor="end", dy=16),
        mark("segments", GREY, EACH_T, low, x2=EACH_T, y2=high, width=1),
    ]
    for theorem, (name, shape, size) in THEOREMS.items():
        colour, observed = COLOURS[name], np.maximum(seen[theorem], low)
        marks += [
            mark("line", colour, T, bound[theorem], width=2.5, dashed=theorem == 13,
                 label=f"Theorem {theorem}"),
            mark("dots", colour, T[: len(observed)], observed, label=name, shape=shape, size=size,
                 width=1.4),
            mark("dots", colour, EACH_T, each(bound[theorem]), size=5.5),
        ]  # fmt: skip
    return panel(title, ACROSS, y, marks, 0.8, weight=1.3)


def _break_even(even: np.ndarray, epsilon: float) -> Part:
    """The panel that marks the ε below which Theorem 9's bound is less than Theorem 3's."""
    low = 1e-4
    marks = [
        mark("area", GREEN, np.r_[T, T[-1], T[0]], np.r_[np.maximum(even, low), low, low],
             opacity=0.3, label="Theorem 9 beats Theorem 3"),
        mark("segments", INK, T[0], epsilon, x2=T[-1], y2=epsilon, width=1.5),
        mark("dots", INK, EACH_T, epsilon, size=5.5, label="this teacher's ε"),
    ]  # fmt: skip
    return panel("Where teaching pays", ACROSS, axis("ε", low, 2, log=True), marks, 1.1)


def _words(what: str, bound: dict[int, np.ndarray], even: np.ndarray) -> Part:
    """For each T, the three bounds on `what`, and whether the teacher lowers IWAL's."""

    def sentence(t: int, iwal: float, btal: float, grown: float, even: float) -> str:
        if even <= 0:
            verdict = "On these bounds, no teacher pays at this feedback."
        else:
            pays = "pays" if btal < iwal else "does not pay"
            verdict = f"On these bounds, teaching {pays}: that takes ε below {even:.3g}."
        if min(iwal, btal) >= 1:
            verdict += " The first two are vacuous."
        numbers = f"{iwal:.3g}, {btal:.3g} and {grown:.3g}"
        return f"At T = {t:,}, Theorems 3, 9 and 13 bound {what} by {numbers}. {verdict}"

    return each(map(sentence, *(v.tolist() for v in (T, *bound.values(), even)), strict=True))


def bounds(seed: int = 0) -> Widget:
    """The error and label bounds as T grows, and the teacher quality that they need."""

    def draw(
        teacher: str, size: int, delta: float, theta: float, epsilon: float, feedback: float
    ) -> Part:
        risk, true_theta, true_epsilon, runs = measure(teacher, size, delta, seed)
        warning = "below the measured value: no guarantee"
        warnings = warning * (epsilon < 1), warning * (min(theta, epsilon) < 1)
        theta, epsilon = theta * true_theta, min(epsilon * true_epsilon, 1)
        F = {k: np.minimum(_extended(run.feedback) + feedback, 1) for k, run in runs.items()}
        error = {3: np.asarray(formulas.iwal_error(T, size, delta, risk))}
        share = {3: formulas.iwal_labels(T, size, delta, risk, theta) / T}
        for k in (9, 13):
            left = np.maximum(epsilon - _extended(runs[k].promised), 0)
            error[k] = np.asarray(formulas.btal_error(T, size, delta, risk, left, F[k]))
            share[k] = formulas.btal_labels(T, size, delta, risk, theta, left, F[k]) / T
        summary = each(f"θ = {theta:.3g}, ε = {epsilon:.3g}, feedback {f:.2f}" for f in F[9])
        views = [
            ("Error", RISK, error, {k: r.risk for k, r in runs.items()}, formulas.break_even_error),
            ("Labels", SHARE, share, {k: r.share for k, r in runs.items()},
             formulas.break_even_labels),
        ]  # fmt: skip
        groups = []
        for (view, y, bound, seen, break_even), flag in zip(views, warnings, strict=True):
            even = np.asarray(break_even(T, size, delta, F[9]))
            panels = [
                _chart("Bounds, and a run of each", y, bound, seen),
                _break_even(even, epsilon),
            ]
            text = _words(f"the {y.fields['label']}", bound, even)
            groups.append(group(panels, view=view, summary=summary, warning=flag, text=text))
        return scene(groups, [], clock=clock("Rounds T", T, 4000))

    return Widget(
        "Bounds",
        "How large can ε be before BTAL's bound (Theorem 9) lies above IWAL's (Theorem 3)? Does "
        "a longer run make a rough teacher more useful, or less?",
        "Lines are bounds and small marks are one run of each algorithm, on a problem whose risks "
        "are exact. The label bounds' constants are ours, and Theorem 13's proof has a gap. "
        "A bound in the grey area promises nothing. θ, ε (at most 1) and the feedback start at "
        "their measured values; moving them moves the bounds, never the runs. IWAL searches the "
        "whole class, and BTAL only the teacher and the hypotheses worse than it. All three bounds "
        "use the size of the whole class and the larger of the two classes' θ. The runs end at "
        f"T = {ROUNDS:,}, or {GENERATING:,} with generation; later bounds reuse the last "
        "measurements. A bound wavers where the leader, and so the feedback, changes. "
        "Theorem 13 is Theorem 9 with ε reduced by the teacher's proved gains.",
        [
            Control("teacher", "Teacher", "good", list(LEANS)),
            Control("size", "Size of H", 64, [16, 32, 64, 128, 512], (16, 512)),
            Control("delta", "Failure chance δ", 0.1, [1e-6, 1e-3, 0.01, 0.1, 0.5],
                    (1e-6, 0.99), log=True),
            Control("theta", "θ, × measured", 1.0, [1.0], (0.25, 16), log=True),
            Control("epsilon", "ε, × measured", 1.0, [0.3, 1.0, 3.0, 10.0, 20.0, 50.0], (0.1, 100),
                    log=True),
            Control("feedback", "Extra feedback", 0.0, [0.0, 0.25, 0.5, 0.75, 1.0], (0, 1)),
        ],
        draw,
    )  # fmt: skip
