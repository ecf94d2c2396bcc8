"""Every rule on the compiled loop against the plain one, on the six tabular sets."""

from functools import partial

import pandas as pd
from scipy.stats import gmean

from teachal_lib import Hyperplanes, Teacher, data, named_rule, risks, simulate
from teachal_lib.pruning import warm_up
from teachal_lib.pruning.names import BUILT_IN

from .timing import seconds, show


def speed_ups(dataset: str, size: int, rounds: int) -> dict[str, float]:
    """Plain time over compiled, on the first `rounds` training rows with a tenth as the pool."""
    split = data.split(data.load(dataset))
    X, y = split.X_train[:rounds], split.y_train[:rounds]
    H, pool = Hyperplanes.random(size, X.shape[1]), X[: len(X) // 10]
    teacher, ratios = Teacher(H[int(risks(H, X, y).argmin())], pool), {}
    for name in (*BUILT_IN, "BTAL with generation"):
        run = partial(simulate, named_rule(name, teacher=teacher, pool=pool), H, X, y)
        ratios[name] = seconds(partial(run, engine="plain")) / seconds(run)
    return ratios


def main(rounds: int = 15_000) -> None:
    warm_up()
    for size in (10_000, 100):
        table = pd.DataFrame({name: speed_ups(name, size, rounds) for name in data.TABULAR})
        table["geometric mean"] = gmean(table, axis=1)
        show(
            f"Times faster than the plain loop, {size:,} hyperplanes, up to {rounds:,} rounds",
            table,
        )
