"""Problems on the five inputs 1 to 5, and the sentences that both algorithms' steppers use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from teachal_lib.plots.style import BLUE, BROWN, GREEN, ORANGE, PURPLE
from teachal_lib.pruning import Hinge, Hyperplanes, Loss, disagreement
from teachal_lib.pruning.arrays import Floats, Ints
from teachal_lib.widgets.base import Control
from teachal_lib.widgets.by_hand.moves import sheet, show
from teachal_lib.widgets.scene import Part, counted

INPUTS = np.arange(1, 6)
POOL = np.eye(5)  # a row for each input, on which any table of scores is a hyperplane
NAMES = "ABCDE"
COLOURS = dict(zip(NAMES, [BLUE, ORANGE, GREEN, PURPLE, BROWN], strict=True))
DELTA = 0.1
ABOUT = (
    "The lit line has just run, and the sentence at the foot does its arithmetic. Lines have the "
    "paper's numbers. On the slider, 3 is the start of round 3, and 3.1 its next move. A total is "
    "t times the estimate L_{t}. Numbers are rounded to three places, and log is natural."
)


@dataclass(frozen=True)
class Toy:
    """Hypotheses as rows of `scores`, and the `chance` of y = +1, on equally likely inputs."""

    scores: Floats
    chance: Floats
    loss: Loss

    @property
    def H(self) -> Hyperplanes:
        """The class, for rows of `POOL`."""
        return Hyperplanes(np.pad(self.scores, [(0, 0), (0, 1)]))

    def risk(self, scores: Floats) -> Floats:
        """The exact risk of each row of `scores`."""
        mean = self.chance * self.loss(scores, 1) + (1 - self.chance) * self.loss(scores, -1)
        return mean.mean(axis=-1)

    def stream(self, rounds: int, seed: int) -> tuple[Floats, Ints, Floats]:
        """Rows of `POOL`, their labels, and coins with two digits."""
        which, flip, coin = np.random.default_rng(seed).random((rounds, 3)).T
        x = (5 * which).astype(int)
        return POOL[x], np.where(flip < self.chance[x], 1, -1), np.floor(100 * coin).clip(1) / 100


def limits(noise: float = 0.1) -> Toy:
    """A to E put the limit at 1 to 5, and score −1 below it, 0 on it and +1 above. It is at 3."""
    scores = np.sign(INPUTS - INPUTS[:, None]).astype(float)
    return Toy(scores, 0.5 + (0.5 - noise) * scores[2], Hinge(1))


def blind_spots() -> Toy:
    """A and B are sure where they are right, and mildly wrong on different inputs."""
    truth = np.array([-1, -1, 1, 1, 1])
    margins = np.array([[-1.0, 3, 3, -1, 3], [3, -1, 1, 3, -1]])
    return Toy(margins * truth, (truth + 1) / 2, Hinge(3))


def scales(start: float) -> Control:
    """The factor that shrinks Δ_t, so that something happens in a short run."""
    stops = [0.02, 0.05, 0.1, 0.2, 0.5, 1.0]
    return Control("scale", "Factor on Δ_{t}", start, stops, (0.01, 1), log=True)


def score_sheet(scores: Mapping[str, Floats], lit: Sequence[str] = ()) -> Part:
    """Some hypotheses' scores on every input. Those named in `lit` are lit."""
    names = list(scores)
    columns = {f"x = {x}": [row[x - 1] for row in scores.values()] for x in INPUTS}
    lit_rows = [names.index(name) for name in lit]
    return sheet("Scores on every input", {"": names} | columns, lit_rows=lit_rows, weight=0.75)


def say_distance(a: Floats, b: Floats, loss: Loss) -> str:
    """Eq. (1), written out over the five inputs."""
    return f"({' + '.join(map(show, loss.spread(a, b)))})/5 = {show(disagreement(a, b, loss))}"


def say_coin(coin: float, p: float, asked: bool) -> str:
    """Steps 4 and 5."""
    start = f"The coin, a random number from 0 to 1, is {show(coin)}."
    if asked:
        return f"{start} That is below {show(p)}, so ask for the label."
    return f"{start} That is not below {show(p)}, so the label stays unseen and the round ends."


def say_radius(t: int, size: int, scale: float, value: float) -> str:
    """Δ_t, written out."""
    formula = f"√((2/{t}) × log(2 × {t} × {t + 1} × {size}²/{DELTA}))"
    return f"Δ_{{{t}}} = {f'{scale:g} × ' * (scale != 1)}{formula} = {show(value)}"


def say_skipped(last: int, t: int, asked: Sequence[bool]) -> str:
    """What lies between round `last` and round `t`, if anything."""
    labels = counted(int(sum(asked[last : t - 1])), "label")
    return f"(We skip {counted(t - last - 1, 'round')}, with {labels}.) " * (t > last + 1)
