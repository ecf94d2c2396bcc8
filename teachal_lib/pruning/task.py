"""The inputs of a run, checked and laid out for either loop."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..checks import inherits
from ..limits import reserve
from .arrays import Floats, batches, count_rows, deal, generator
from .hypotheses import Hyperplanes, Hypotheses
from .losses import Loss, guarded
from .oracle import Teacher

FIRST_TEACHER = -1  # its index, since it need not be in the class
TIED = 1 + 1e-12  # totals within this ratio differ by rounding alone
GRAIN = 2.0**-44  # parents are ranked by their totals to this precision, for the same reason


class Task:
    """A rule's settings, a class, a stream, and all the randomness of a run.

    Round k + 1 uses row ``rows[k]`` of X, which is row ``order[k]`` of `features`. For hyperplanes
    (`linear`), `features` and `pool` hold the inputs. Otherwise they hold every hypothesis's score.
    """

    def __init__(
        self,
        rule: Any,
        H: Hypotheses,
        X: Any,
        loss: Loss | None,
        coins: Any,
        shuffle: bool | None,
        seed: Any,
    ) -> None:
        if not isinstance(H, Hypotheses):
            raise TypeError(f"H must be Hyperplanes, Thresholds, Models or Scores; got {type(H)}")
        self.rule, self.H, self.X = rule, H, X
        self.loss = loss or getattr(rule, "loss", None) or H.loss
        self._guarded = guarded(self.loss)
        self.linear = H.linear
        if rule.n_new and not (self.linear and inherits(H, Hyperplanes, "features")):
            raise ValueError("n_new needs Hyperplanes or Thresholds, whose weights can be mixed")
        self.features, where = H.stream(X)
        if (T := len(where)) == 0:
            raise ValueError("X has no rows")
        self.W: Floats = H.W if self.linear else np.empty((len(H), 0))  # type: ignore[attr-defined]
        self.delta, self.memory = float(rule.delta), rule.memory_for(T)
        self.settings = np.array(rule.settings, dtype=float, ndmin=1)

        self.room = len(H) + T * rule.n_new  # the most hypotheses that there can be
        each = 52 + 2 * self.W.shape[1] + self.memory
        history = (self.W.shape[1] + 3 * rule.n_new + 3) * bool(rule.n_new)
        reserve(
            8 * (self.room * each + T * (8 + history)),
            f"{T:,} rounds with {self.room:,} hypotheses",
        )

        self.rows, self.coins = deal(T, coins, shuffle, generator(seed))
        self.order = where.take(self.rows)
        self.draws = np.empty((T, rule.n_new, 3))
        if rule.n_new:
            np.random.default_rng(seed).spawn(1)[0].random(out=self.draws)

        self.teacher: Teacher | None = getattr(rule, "teacher", None)
        self.teacher_scores = np.empty(0)  # in each round; Eq. (9) needs them
        if hasattr(rule, "teacher"):
            if not isinstance(self.teacher, Teacher):
                raise TypeError(f"teacher must be a Teacher(model, pool); got {self.teacher!r}")
            self.loss.checked(self.teacher.on_pool)
            if rule.n_new:
                self.teacher_scores = self.loss.checked(self.teacher.scores(X, "X"))[self.rows]
        self.pool = self._pool(self.teacher or rule)

    def _pool(self, owner: Any) -> Floats:
        if not hasattr(owner, "pool"):
            return np.empty((0, 0))
        if owner.pool is None or count_rows(owner.pool) == 0:
            raise ValueError("pool is empty: Eq. (1) needs at least one row")
        pool = self.H.features(owner.pool, "pool")
        if self.loss.bound < np.inf:
            for batch in batches(np.arange(len(pool)), len(self.H)):
                self.loss.checked(self.H.score_features(pool[batch]))
        return pool

    def loss_function(self) -> Callable[[Floats, Any], Floats]:
        """The loss, with the checks that it needs in a loop and no others."""
        loss = self._guarded
        if loss is not self.loss or loss.bound < np.inf:
            return loss
        return lambda scores, y: loss.formula(scores, y, np.inf)
