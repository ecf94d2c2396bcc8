"""The stepper for the label-and-seed learner."""

from itertools import product

import numpy as np

from teachal_lib.queries import CountingOracle, Step, learn
from teachal_lib.queries.cutting import FAST
from teachal_lib.widgets.base import Control, Widget
from teachal_lib.widgets.by_hand.moves import Move, Walk, sheet, show
from teachal_lib.widgets.scene import axis, counted, panel
from teachal_lib.widgets.stepper import Story

GRID = np.array(list(product(np.arange(-10, 11) / 10, repeat=2)))
LINES = {
    "1": "while some point is in no piece",
    "2": f"  LABEL at random, until a class has {FAST.sample_size(2)}",
    "3": "  all in their ellipse join that class's piece",
    "4": "for each piece, guess a line and repeat:",
    "5": "  if it misplaces a known point, cut",
    "6": "  else if SEED finds a misplaced point, cut",
    "7": "  else that side of the line is right",
    "8": "return the class of every point",
}
STEPS = {"start": "1", "label": "2", "ellipsoid": "3", "piece": "4", "free cut": "5", "seed": "6"}


def classes(tilt: float) -> np.ndarray:
    """Class 1 lies to the right of a line that passes between the points of the grid."""
    return (GRID[:, 0] > tilt * GRID[:, 1] + 0.025).astype(int)


def _say_guess(step: Step, guess: Step, line: np.ndarray, point: int | None) -> str:
    """What a free cut or a SEED did to the guess."""
    assert step.rows is not None
    formula = f"{show(line[0])}x₁ + {show(line[1])}x₂ + {show(line[2])}".replace("+ −", "− ")
    words = f"The guess is class {guess.cls} where {formula} > 0. "
    if not line.any():
        words = (
            "With no cut yet, the guess scores every point 0, which is right for neither class. "
        )
    if step.kind == "seed":
        words += (
            f"SEED seeks class {step.cls} among the {counted(len(step.rows), 'unknown point')} "
        )
        words += "guessed otherwise. "
    if point is None:
        return f"{words}There is none, so all of those are in class {1 - step.cls}."
    x, found = GRID[point], "It finds" if step.kind == "seed" else "We already know"
    return (
        f"{words}{found} ({show(x[0])}, {show(x[1])}), of class {step.known[point]}, which scores "
        f"{show(line @ [*x, 1])}. Every later guess in this piece must get it right."
    )


def walk(seed: int = 0, *, tilt: float = 0.5) -> Walk:
    """The moves of a run on the grid. Each is a round of its own."""
    steps = learn(GRID, CountingOracle(classes(tilt)), seed=seed, record=True).steps
    story, moves, labelled = Story(GRID, steps), [], [s.point for s in steps if s.kind == "label"]
    dots, ends, cuts = story.points(), (-1.15, 1.15), list[int]()
    position = {id(step): i for i, step in enumerate(steps)}
    for k, (step, words, marks) in enumerate(
        zip(story.steps, story.words, story.data, strict=True)
    ):
        number, title, scores = STEPS[step.kind], "Points just labelled", None
        points = labelled[story.steps[k - 1].n_labels : step.n_labels] if k else []
        if k == len(story.steps) - 1 or (step.kind == "label" and step.n_seeds):
            number = "8"
        elif step.kind == "ellipsoid" and step.sample is not None:
            title, points = "The sample inside the ellipse", step.sample.tolist()
        elif step.kind == "piece":
            cuts = []
        elif step.kind in ("seed", "free cut"):
            guess = next(s for s in steps[position[id(step)] :: -1] if s.kind == "guess")
            assert guess.frame is not None and step.rows is not None
            line = guess.frame @ guess.w
            point = step.point if step.kind == "seed" else step.rows[0]
            number, words = "7" if point is None else number, _say_guess(step, guess, line, point)
            cuts += [] if point is None else [point]
            title, points = "The cuts in this piece, and this guess's scores", list(cuts)
            scores = GRID[cuts] @ line[:2] + line[2]
        columns: dict[str, list[object]] = {"point": ["x₁", "x₂", "class", "score"]}
        for n, i in enumerate(points):
            columns[str(n + 1)] = [*GRID[i], step.known[i], "" if scores is None else scores[n]]
        lit = [str(len(points))] if number in "56" else []
        summary = (
            f"{counted(step.n_labels, 'label')}, {counted(step.n_seeds, 'seed')}: "
            f"{np.sum(step.known >= 0)} of {len(GRID)} classes known."
        )
        plot = panel("", axis("x₁", *ends), axis("x₂", *ends), [*marks, *dots], 0.8, weight=0.8)
        moves.append(Move(k, number, words, summary, plot, [sheet(title, columns, lit)]))
    notable = max(moves, key=lambda move: (move.step == "6", move.step == "5"))
    return Walk(LINES, moves, int(notable.time))


def step_queries(seed: int = 0) -> Widget:
    """A stepper for the default learner of `teachal_lib.queries.learn`, on a grid of points."""
    return Widget(
        "Label and seed by hand",
        "When a point cuts, check that its score has the wrong sign, and the right one next time.",
        "The lit line has just run. The black line is the guess, and rings mark the points that "
        "the sentence at the foot speaks of. The piece being solved is green, and SEED asks about "
        "its unknown points on the shaded side. Numbers are rounded to three places.",
        [Control("tilt", "Tilt of the true boundary", 0.5, [-1.0, -0.5, 0.0, 0.5, 1.0])],
        lambda tilt: walk(seed, tilt=tilt).scene("Move"),
    )
