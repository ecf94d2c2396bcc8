"""The stepper for Algorithm 1: IWAL, IWAL-D, BTAL and self-improvement."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from teachal_lib.plots.style import GREY, INK
from teachal_lib.pruning import BTAL, IWAL, IWALD, Rule, Run, Teacher, disagreement
from teachal_lib.pruning.algorithm1 import algorithm1
from teachal_lib.pruning.arrays import Floats, Ints
from teachal_lib.pruning.task import Task
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.by_hand import toys
from teachal_lib.widgets.by_hand.moves import Move, Walk, above, listed, sheet, show, signed
from teachal_lib.widgets.by_hand.toys import COLOURS, NAMES, POOL, Toy, say_distance
from teachal_lib.widgets.scene import Part, axis, counted, mark, panel

ROUNDS = 200
SHORT = [3, 1, 2, 4, 5, 1]  # the inputs of self-improvement, whose table grows with each label
SLACKS = {
    "IWAL": "2Δ_{t}",
    "IWAL-D": "(1 + 𝓛(h, ĥ_{t}))Δ_{t}",
    "BTAL": "(1 + 𝓕(ĥ_{t}))Δ_{t}",
    "Self-improvement": "(1 + 𝓕(ĥ_{t}))Δ_{t}",
}
SCALES = dict.fromkeys(SLACKS, 0.2) | {"Self-improvement": 0.1}  # the factor on Δ_t at the start
LOSSES = {-1: "loss if −1", 1: "loss if +1"}


@dataclass(frozen=True)
class Round:
    """What the run held in a round. Arrays have an entry for each of its first `candidates`."""

    t: int
    x: int
    candidates: Ints  # by index in the class, as are `teacher`, `leader` and `new`
    teacher: int  # as the round began
    scores: Floats
    p: float
    y: int  # 0 if it was not asked for
    before: Floats
    after: Floats
    leader: int
    radius: float
    new: int | None  # the mixture that the round made
    new_total: float
    promoted: bool

    @property
    def lead(self) -> int:
        """The leader's place among the candidates."""
        return self.candidates.tolist().index(self.leader)

    @property
    def gaps(self) -> Floats:
        return (self.after - self.after[self.lead]) / self.t


class Record:
    """A run of `algorithm1`, and what to say about each of its rounds."""

    def __init__(self, rule: Rule, toy: Toy, stream: Any, teacher: int, share: float, seed: int):
        X, y, coins = stream
        self.rule, self.toy, self.share = rule, toy, share
        self.run = run = Run(Task(rule, toy.H, X, toy.loss, coins, False, seed))
        run.draws[..., 2] = share  # in place of a random λ
        self.rounds: list[Round] = []
        index, before, count = run.index.copy(), run.total.copy(), run.count
        for k, _ in enumerate(algorithm1(rule, run, lambda t: y[t - 1])):
            new = count if run.count > count else None
            self.rounds.append(
                Round(
                    run.t, X[k].argmax() + 1, index, teacher, run.scores, run.p[k], run.y[k],
                    before, before + run.latest if run.y[k] else before, run.index[run.leader],
                    run.radius, new, run.total[-1], run.teacher == new,
                )
            )  # fmt: skip
            teacher = run.teacher if run.teacher == new else teacher
            index, before, count = run.index.copy(), run.total.copy(), run.count
        self.scores = run.weights[:, :-1]
        self.names = [*NAMES[: run.size], *(f"M{i + 1}" for i in range(count - run.size))]

    def distance(self, h: Any, other: int) -> Any:
        return disagreement(self.scores[h], self.scores[other], self.toy.loss)

    def spelt(self, h: int, other: int) -> str:
        return say_distance(self.scores[h], self.scores[other], self.toy.loss)

    def shown(self) -> list[int]:
        """The first three rounds, the first of each kind, and all that change the candidates."""
        kinds = {(r.p == 0, r.p == 1, r.y == 0): r.t for r in reversed(self.rounds)}
        return sorted(
            {1, 2, 3, *kinds.values(), *self.run.dropped.tolist(), *self.run.born.tolist()} - {0}
        )

    def moves(self, r: Round) -> Iterator[tuple[str, str, Part, list[int]]]:
        """Each move's step, words and table, and the hypotheses that it compares."""
        t, names, loss = r.t, [self.names[h] for h in r.candidates], self.toy.loss
        heads = ["score", *LOSSES.values(), "total before", "total after", "gap"]
        heads += ["distance"] * isinstance(self.rule, IWALD) + ["slack"]
        columns: dict[str, Any] = {"h": names} | {head: [""] * len(names) for head in heads}
        colours = [COLOURS.get(name, GREY) for name in names]

        def fill(filled: dict[str, Any], **options: Any) -> Part:
            columns.update(filled)
            return sheet("Candidates", columns, list(filled), colours=colours, **options)

        losses = {head: loss(r.scores, y) for y, head in LOSSES.items()}
        columns["total before"] = r.before
        words = (
            f"The input is x = {r.x}. A candidate's score there gives its loss under each label."
        )
        yield "2", words, fill({"score": r.scores} | losses), []
        widest = max(losses.values(), key=np.ptp)
        words = f"Under one label, two losses differ by at most {show(widest.max())} − "
        yield (
            "3",
            f"{words}{show(widest.min())} = {show(r.p)}. That is p_{{{t}}}.",
            fill(losses),
            [],
        )
        yield "4", toys.say_coin(self.run.coins[t - 1], r.p, bool(r.y)), fill({}), []
        if not r.y:
            return

        i, seen = np.argmax(r.after - r.before), losses[LOSSES[r.y]]
        words = (
            f"The label is {signed(r.y)}, and its weight is 1/{show(r.p)} = {show(1 / r.p)}. Each "
            f"total grows by the weight times the loss. For {names[i]}: {show(r.before[i])} + "
            f"{show(1 / r.p)} × {show(seen[i])} = {show(r.after[i])}."
        )
        yield "6", words, fill({LOSSES[r.y]: seen, "total after": r.after}), []
        i, least = r.gaps.argmax(), r.after[r.lead]
        tie = " (a tie goes to the first)" * int(np.isclose(r.after, least).sum() > 1)
        words = (
            f"{names[r.lead]} has the least total{tie}, so it leads. A gap is how far a total is "
            f"above the leader's, divided by t. For {names[i]}: ({show(r.after[i])} − "
            f"{show(least)})/{t} = {show(r.gaps[i])}."
        )
        yield "7", words, fill({"gap": r.gaps}, lit_rows=[r.lead]), []

        slack, factor = np.full(len(names), self.run.slack[t - 1]), "2"
        if isinstance(self.rule, IWALD):  # the run records only the largest slack that it allows
            distances, h = self.distance(r.candidates, r.leader), r.candidates[i]
            slack, factor = (1 + distances) * r.radius, f"(1 + {show(distances[i])})"
            words = (
                "A distance is the most that a loss can differ from the leader's, averaged over "
            )
            words += f"the inputs. For {names[i]}: {self.spelt(h, r.leader)}."
            yield "8", words, fill({"distance": distances}), [h, r.leader]
        elif isinstance(self.rule, BTAL):
            factor = f"(1 + {show(self.distance(r.teacher, r.leader))})"
            words = (
                f"The teacher, {self.names[r.teacher]}, is shown the leader, {names[r.lead]}. Its "
                "feedback is the most that their losses can differ, averaged over the inputs: "
                f"{self.spelt(r.teacher, r.leader)}."
            )
            yield "8", words, fill({}), [r.teacher, r.leader]
        whose = f"{names[i]}'s" if isinstance(self.rule, IWALD) else "The"
        words = toys.say_radius(t, self.run.size, self.rule.scale, r.radius)
        words += f". {whose} slack is {factor} × {show(r.radius)} = {show(slack[i])}."
        yield "8", words, fill({"slack": slack}), []
        gone = np.flatnonzero(self.run.dropped[r.candidates] == t).tolist()
        words = "No gap is above its slack, so every candidate stays."
        if gone:
            why = [f"{names[j]} ({above(r.gaps[j], slack[j])})" for j in gone]
            words = f"Drop, for good, each candidate whose gap is above its slack: {listed(why)}."
        if isinstance(self.rule, IWALD | BTAL) and gone and r.gaps[gone].max() <= 2 * r.radius:
            words += f" IWAL's slack, {show(2 * r.radius)}, would have dropped nobody."
        yield "8", words, fill({"gap": r.gaps, "slack": slack}, struck=gone), []

        if r.new is not None:
            columns = {head: [*cells, ""] for head, cells in columns.items()}
            columns["h"][-1], columns["total after"][-1] = self.names[r.new], r.new_total
            numbers = fill({}, struck=gone, lit_rows=[len(names)])
            for step, words, compared in self.improvement(r, np.delete(r.candidates, gone)):
                yield step, words, numbers, compared

    def improvement(self, r: Round, left: Ints) -> Iterator[tuple[str, str, list[int]]]:
        """Steps 10 and 11."""
        assert r.new is not None
        S, names, share, gain = self.scores, self.names, self.share, self.run.gain[r.t - 1]
        a, b = next(
            (a, b)
            for a, b in sorted(product(left, left), key=lambda pair: pair[0] == pair[1])
            if np.allclose(share * S[a] + (1 - share) * S[b], S[r.new])
        )
        words = (
            f"A new candidate mixes two survivors: {names[r.new]} = {show(share)} × {names[a]} + "
            f"{show(1 - share)} × {names[b]}, score by score. On the labels so far, with their "
            f"weights, its total is {show(r.new_total)}."
        )
        yield "10", words, [a, b, r.new]
        feedback = self.distance(r.teacher, r.new)
        words = (
            f"{names[r.new]} gains ({show(r.new_total + r.t * gain)} − {show(r.new_total)})/{r.t} "
            f"= {show(gain)} on the teacher, {names[r.teacher]}. Its feedback is "
            f"{self.spelt(r.teacher, r.new)}. So β = {show(gain)} − (1 + {show(feedback)}) × "
            f"{show(r.radius)} = {show(gain - (1 + feedback) * r.radius)}: "
        )
        words += f"{names[r.new]} becomes the teacher." if r.promoted else "the teacher stays."
        yield "11", words, [r.teacher, r.new]

    def history(self) -> Part:
        """The gaps of the first hypotheses after each label, and the slack."""
        run, asked = self.run, [r for r in self.rounds if r.y]
        t, gaps = np.array([r.t for r in asked]), np.full((run.count, len(asked)), np.nan)
        for k, r in enumerate(asked):
            gaps[r.candidates, k] = r.gaps
        marks, start = [], t + 0.4
        for h, name in enumerate(NAMES[: run.size]):
            ends = np.where(run.dropped[h] == t, gaps[h], np.nan)
            marks.append(mark("line", COLOURS[name], t, gaps[h], start=start))
            marks.append(mark("dots", COLOURS[name], t, ends, start=t + 0.6, shape="cross", size=4))
        label = "2Δ_{t}, which no slack exceeds" if isinstance(self.rule, IWALD) else "slack"
        marks.append(mark("line", INK, t, run.slack[t - 1], start=start, dashed=True, label=label))
        marks.append(mark("dots", INK, [], [], shape="cross", size=4, label="dropped"))
        return panel(
            "Gaps so far", axis("round", 1, run.t, log=True), axis("gap", 0, 1.05), marks, 0.25
        )


def record(name: str, seed: int = 0, *, scale: float | None = None, noise: float = 0.1,
           teacher: str = "C", share: float = 0.5) -> Record:  # fmt: skip
    """Run the algorithm `name`, a key of SLACKS, on its toy."""
    toy, mixing = toys.limits(noise), name == "Self-improvement"
    X, y, coins = toy.stream(ROUNDS, seed)
    if mixing:
        toy, teacher, X = toys.blind_spots(), "A", POOL[np.array(SHORT) - 1]
        y, coins = 2 * X @ toy.chance - 1, coins[: len(X)]
    h = NAMES.index(teacher)
    scale = SCALES[name] if scale is None else scale
    options: dict[str, Any] = {"delta": toys.DELTA, "scale": scale, "n_new": int(mixing)}
    rules = {"IWAL": IWAL(**options), "IWAL-D": IWALD(POOL, **options)}
    rule = rules.get(name) or BTAL(Teacher(toy.H[h], POOL), **options)
    return Record(rule, toy, (X, y, coins), h, share, seed)


def walk(name: str, seed: int = 0, **settings: Any) -> Walk:
    """The moves of the rounds that `Record.shown` picks. `settings` go to `record`."""
    story = record(name, seed, **settings)
    run, names, plot = story.run, story.names, [] if story.rule.n_new else [story.history()]
    lines = {
        "2": "for each round t, see x_{t}",
        "3": "  p_{t} ← most that two losses can differ",
        "4": "  if a random coin is below p_{t}",
        "6": "    ask for y_{t}; add loss/p_{t} to each total",
        "7": "    leader ĥ_{t} ← least total",
        "8": f"    drop h if gap > {SLACKS[name]}",
    }
    if story.rule.n_new:
        lines |= {"10": "    add a mixture of two candidates", "11": "    if its β > 0, it teaches"}
    lines["16"] = "return the leader"

    moves, last, asked = [], 0, (run.y != 0).tolist()
    everyone = dict(zip(names[: run.size], story.scores, strict=False))
    for t in story.shown():
        r = story.rounds[t - 1]
        for k, (step, words, numbers, compared) in enumerate(story.moves(r)):
            lit = {names[h]: story.scores[h] for h in compared}
            scores = toys.score_sheet(lit if run.count > run.size and lit else everyone, list(lit))
            summary = f"Round {t}: x = {r.x}" + f", p = {show(r.p)}" * (k > 0)
            summary += f", y = {signed(r.y)}" * (k > 2)
            summary += f" · labels so far: {sum(asked[: t - (k < 3)])}"
            aside = toys.say_skipped(last, t, asked) * (k == 0)
            moves.append(Move(t + k / 10, step, words, summary, numbers, [scores, *plot], aside))
        last = t

    left, best = [names[h] for h in run.index], story.toy.risk(story.toy.scores).argmin()
    totals = {"h": left, "total": run.total, "true risk": story.toy.risk(story.scores[run.index])}
    words = f"{toys.say_skipped(last, run.t + 1, asked)}Return the leader, {left[run.leader]}."
    if run.dropped[best] and not story.rule.n_new:
        words += f" The best hypothesis, {names[best]}, was dropped in round {run.dropped[best]}."
    summary = f"The end: {counted(sum(asked), 'label')} in {run.t} rounds."
    numbers = sheet("Candidates", totals, lit_rows=[run.leader])
    moves.append(
        Move(run.t + 1, "16", words, summary, numbers, [toys.score_sheet(everyone), *plot])
    )

    def interest(r: Round) -> tuple[bool, ...]:
        return r.promoted, r.t > 1 and r.t in run.dropped, r.y != 0

    notable = max((story.rounds[t - 1] for t in story.shown()), key=interest).t
    unfit = isinstance(story.rule, BTAL) and story.rounds[0].teacher != best
    return Walk(
        lines, moves, notable, "The paper assumes that the teacher is the best" * int(unfit)
    )


def step_algorithm1(name: str, seed: int = 0) -> Widget:
    """A stepper for "IWAL", "IWAL-D", "BTAL" or "Self-improvement"."""
    if name not in SLACKS:
        raise ValueError(f"name must be one of {', '.join(SLACKS)}, got {name!r}")
    control = {
        "BTAL": Control("teacher", "Teacher", "C", list(NAMES)),
        "Self-improvement": Control("share", "Share λ", 0.5, [0.1, 0.25, 0.5, 0.75, 0.9]),
    }.get(name, Control("noise", "Noise", 0.1, [0.0, 0.1, 0.2, 0.3, 0.4], (0, 0.45)))
    return Widget(
        f"{name} by hand",
        "Work out each blank column of the table before you press ›.",
        f"{toys.ABOUT} A factor below 1 shortens the run, and gives up the guarantee.",
        [toys.scales(SCALES[name]), control],
        lambda **settings: walk(name, seed, **settings).scene(),
    )
