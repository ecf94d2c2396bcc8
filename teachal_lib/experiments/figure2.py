"""The stored experiment behind Figure 2: three ways to name the teacher of one run."""

from dataclasses import replace
from functools import partial

import numpy as np

from teachal_lib.experiments.figures import RULES, SETTINGS, certified, measure
from teachal_lib.experiments.trials import FULL, Trial
from teachal_lib.pruning import Hyperplanes, Trace, promotions, risks


def best_so_far(trial: Trial, trace: Trace) -> np.ndarray:
    """Section 6's teacher after each round: of all candidates so far, the least training loss."""
    assert isinstance(trace.hypotheses, Hyperplanes)
    rivals = np.append(trial.teacher, np.flatnonzero(trace.born))  # in order of birth
    # Most late newborns repeat an earlier one to three decimals. Only the first is scored.
    _, first = np.unique(trace.hypotheses.W[rivals].round(3), axis=0, return_index=True)
    rivals = rivals[np.sort(first)]
    losses = risks(trace.hypotheses.take(rivals), trial.rows.X_train, trial.rows.y_train)
    records = rivals[np.diff(np.minimum.accumulate(losses), prepend=np.inf) < 0]
    rounds = np.arange(1, len(trace.p) + 1)
    return records[np.searchsorted(trace.born[records], rounds, side="right") - 1]


TEACHERS = {
    "Best so far": best_so_far,
    "Promoted by Eq. (9)": certified,
    "Promoted by betting": lambda trial, trace: promotions(trace, trial.teacher),
}

FIGURE2 = replace(
    RULES,
    name="figure2",
    run=partial(measure, teachers=TEACHERS),
    cases={"skin": 3, "magic04": 0.3, "shuttle": 1, "covtype": 9, "nomao": 0.8, "jm1": 0.15},
    settings={**SETTINGS, "train": 0.5, "rules": [FULL]},
)
