"""The stepper for Algorithm 2, BTAL⁺."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from teachal_lib.pruning import btal_plus, disagreement, radius
from teachal_lib.pruning.arrays import Floats, Ints
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.by_hand import toys
from teachal_lib.widgets.by_hand.moves import Move, Walk, above, sheet, show, signed
from teachal_lib.widgets.by_hand.toys import DELTA, NAMES, POOL, say_distance, say_radius
from teachal_lib.widgets.scene import counted

ROUNDS, TOY = 16, toys.limits(0.2)
LINES = {
    "2": "for each round t, see x_{t}",
    "3": "  p_{t} ← most that the two losses differ",
    "4": "  if a random coin is below p_{t}",
    "6": "    ask for y_{t}",
    "7": "    let the learner refit",
    "8": "    undo it if rise > (1 + 𝓕)Δ_{t−1}",
    "12": "    mix teacher and learner",
    "13": "    if the mixture's β > 0, it teaches",
    "17": "return the learner's model",
}


class Forgetful:
    """A poor learner: it picks the first of A to E that does best on its last two labels."""

    def fit(self, X: Floats, y: Ints, sample_weight: Floats) -> Self:
        totals = TOY.loss(TOY.scores @ X[-2:].T, y[-2:]) @ sample_weight[-2:]
        self.scores = TOY.scores[totals.round(9).argmin()]
        return self

    def __call__(self, X: Floats) -> Floats:
        return X @ self.scores


class Halves(np.random.Generator):
    """In place of a random λ, always one half."""

    def random(self, size: Any = None, *_: Any, **__: Any) -> Any:
        return np.full(size, 0.5)


def _name(scores: Floats) -> str:
    known = [name for name, row in zip(NAMES, TOY.scores, strict=True) if (row == scores).all()]
    return (
        known[0] if known else "a mixture" if np.ptp(scores) else f"the constant {show(scores[0])}"
    )


class Record:
    """A run of `btal_plus`, and what to say about each of its rounds."""

    def __init__(self, seed: int, teacher: str, scale: float) -> None:
        self.X, self.y, self.coins = TOY.stream(ROUNDS, seed)
        first = TOY.H[NAMES.index(teacher)]
        run = partial(
            btal_plus, Forgetful(), first, self.X, self.y, pool=POOL, size=len(NAMES), delta=DELTA,
            scale=scale, loss=TOY.loss, coins=self.coins, seed=Halves(np.random.PCG64(seed)),
        )  # fmt: skip
        self.scale, self.trace = scale, run(keep=range(ROUNDS + 1))
        # Entry t of each list holds the scores after round t. A trace keeps its last teacher alone.
        self.learners, self.teachers = [run(budget=0).model(POOL)], [first(POOL)]
        for labels, promoted in zip(
            self.trace.queried.cumsum().tolist(), self.trace.promoted, strict=True
        ):
            self.learners.append(self.trace.kept[labels](POOL) if labels else self.learners[0])
            self.teachers.append(
                run(budget=labels).teacher(POOL) if promoted else self.teachers[-1]
            )

    def moves(self, t: int) -> Iterator[tuple[str, str, dict[str, Floats], list[str]]]:
        """Each move's step and words, the hypotheses so far, and those that it compares."""
        trace, k, loss = self.trace, t - 1, TOY.loss
        teacher, old, x, p = self.teachers[k], self.learners[k], self.X[k].argmax(), trace.p[k]
        models = {"teacher": teacher, "learner": old}
        words = f"The input is x = {x + 1}. The teacher is {_name(teacher)}, and the learner is "
        yield "2", f"{words}{_name(old)}. Each score gives a loss under each label.", models, []
        words = f"Under one label, the losses differ by at most {show(p)}. That is p_{{{t}}}."
        yield "3", words, models, []
        yield "4", toys.say_coin(self.coins[k], p, trace.queried[k]), models, []
        if not trace.queried[k]:
            return
        words = f"The label is {signed(self.y[k])}, and its weight is 1/{show(p)} = {show(1 / p)}."
        yield "6", words, models, []

        new, asked = self.learners[t], np.flatnonzero(trace.queried[:t])
        if trace.backtracked[k]:  # the trace has no rejected fit, so ask the learner again
            new = Forgetful().fit(self.X[asked], self.y[asked], 1 / trace.p[asked]).scores
        models = models | {"new fit": new}
        words = f"The learner refits to its last two labels, and proposes {_name(new)}."
        if not np.ptp(new):
            words = f"Only one class has been seen, so the new fit is {_name(new)}."
        yield "7", words, models, ["new fit"]
        if len(asked) > 1:
            unit = self.scale * radius(k, len(NAMES), DELTA)
            feedback = disagreement(self.teachers[k - 1], old, loss)
            totals = f"{show(self.total(new, k))} − {show(self.total(old, k))}"
            words = (
                f"On the earlier labels, the new fit's estimate rises by ({totals})/{k} = "
                f"{show(trace.rise[k])}. Round {k}'s teacher gives the old model the feedback "
                f"{say_distance(self.teachers[k - 1], old, loss)}."
            )
            yield "8", words, models, ["learner", "new fit"]
            slack = (1 + feedback) * unit
            words = f"{say_radius(k, len(NAMES), self.scale, unit)}. The slack is (1 + "
            words += f"{show(feedback)}) × {show(unit)} = {show(slack)}. "
            if trace.backtracked[k]:
                words += f"Since {above(trace.rise[k], slack)}, backtrack: keep {_name(old)}."
            else:
                words += "The rise is not above that, so the new fit stands."
            yield "8", words, models, ["learner" if trace.backtracked[k] else "new fit"]

        mixture = (teacher + self.learners[t]) / 2
        models = {"teacher": teacher, "learner": self.learners[t], "mixture": mixture}
        totals = f"{show(self.total(teacher, t))} − {show(self.total(mixture, t))}"
        words = "The mixture has the mean of the teacher's and the learner's scores. It gains "
        yield (
            "12",
            f"{words}({totals})/{t} = {show(trace.gain[k])} on the teacher.",
            models,
            ["mixture"],
        )
        unit = self.scale * radius(t, len(NAMES), DELTA)
        feedback = disagreement(teacher, mixture, loss)
        words = (
            f"Its feedback is {say_distance(teacher, mixture, loss)}, and Δ_{{{t}}} = {show(unit)}."
            f" So β = {show(trace.gain[k])} − (1 + {show(feedback)}) × {show(unit)} = "
            f"{show(trace.gain[k] - (1 + feedback) * unit)}: "
        )
        words += "the mixture becomes the teacher." if trace.promoted[k] else "the teacher stays."
        yield "13", words, models, ["teacher", "mixture"]

    def total(self, scores: Floats, t: int) -> float:
        """t·L_t of a hypothesis, which the run never needs on its own."""
        asked = np.flatnonzero(self.trace.queried[:t])
        return float(TOY.loss(self.X[asked] @ scores, self.y[asked]) @ (1 / self.trace.p[asked]))


def walk(seed: int = 0, *, teacher: str = "B", scale: float = 0.05) -> Walk:
    """The moves of every round."""
    story, moves = Record(seed, teacher, scale), []
    trace, x = story.trace, story.X.argmax(axis=1)
    for t in range(1, ROUNDS + 1):
        for k, (step, words, models, lit) in enumerate(story.moves(t)):
            rows, seen = np.array(list(models.values())), t - (k < 3)
            columns = {
                "": list(models),
                "score": rows[:, x[t - 1]],
                "loss if −1": TOY.loss(rows[:, x[t - 1]], -1),
                "loss if +1": TOY.loss(rows[:, x[t - 1]], 1),
                "total before": [story.total(row, t - 1) for row in rows],
                "total after": [story.total(row, t) if k > 2 else "" for row in rows],
            }
            numbers = sheet("This round", columns, lit_rows=[list(models).index(n) for n in lit])
            asked = np.flatnonzero(trace.queried[:seen])
            labels = {"round": ["x", "y", "weight"]} | {
                str(i + 1): [x[i] + 1, signed(story.y[i]), 1 / trace.p[i]] for i in asked
            }
            below = [toys.score_sheet(models, lit), sheet("Labels so far", labels)]
            summary = f"Round {t}: x = {x[t - 1] + 1} · labels so far: {len(asked)}"
            moves.append(Move(t + k / 10, step, words, summary, numbers, below))
    models = {"teacher": story.teachers[-1], "learner": story.learners[-1]}
    risks = {"": list(models), "true risk": TOY.risk(np.array(list(models.values())))}
    words = f"Return the learner's model, {_name(story.learners[-1])}."
    summary = (
        f"The end: {counted(sum(trace.queried), 'label')}, "
        f"{counted(sum(trace.backtracked), 'backtrack')}, "
        f"{counted(sum(trace.promoted), 'new teacher')}."
    )
    below = [toys.score_sheet(models), below[1]]
    moves.append(Move(ROUNDS + 1, "17", words, summary, sheet("Result", risks), below))
    return Walk(LINES, moves, int(np.argmax(trace.queried + 2 * trace.backtracked)) + 1)


def step_algorithm2(seed: int = 0) -> Widget:
    """A stepper for BTAL⁺, with a learner that often changes for the worse."""
    return Widget(
        "BTAL plus by hand",
        "When the learner proposes a new fit, say whether it will stand before you press ›.",
        toys.ABOUT,
        [toys.scales(0.05), Control("teacher", "First teacher", "B", list(NAMES))],
        lambda **settings: walk(seed, **settings).scene(),
    )
