import numpy as np
import pytest

from teachal_lib import IWAL, Betting, PaperLoss, Scores, Thresholds, excess_bound, simulate
from teachal_lib.pruning.betting import SHARES, STAKES, STARTS

rng = np.random.default_rng(0)
H, x = Thresholds(np.linspace(0.3, 0.7, 41), 30), rng.random(4000)
y = np.where((x > 0.5) ^ (rng.random(4000) < 0.2), 1, -1)
trace = simulate(Betting(delta=0.05), H, x, y, shuffle=False)


@pytest.mark.parametrize("t", [150, 1000, 4000])
def test_the_bound_is_its_formula(t):
    asked, g = np.flatnonzero(trace.queried[:t]), trace.leader[t - 1]
    losses = PaperLoss()(H.scores(x[asked]), y[asked, None]) / trace.p[asked, None]
    expected = max(
        min(
            (np.log(2 * 41 / 0.05 / 0.19) - np.log(1 + stake * (losses[:, h] - losses[:, g])).sum())
            / (stake * t)
            for stake in STAKES[:5]
        )
        for h in trace.alive(t)
        if h != g
    )
    assert 0 < expected < 1 and excess_bound(trace, x, t) == pytest.approx(expected)
    assert excess_bound(trace, x, np.arange(1, 4001))[t - 1] == pytest.approx(expected)


def test_the_bound_belongs_to_the_run():
    rows, table = x[:300].copy(), H.scores(x[:300])
    for G, X, spoilt in ((H, rows, rows), (Scores(table), np.arange(300), table)):
        run = simulate(Betting(), G, X, y[:300])
        before = excess_bound(run)
        spoilt *= -1
        assert 0 < before == excess_bound(run) == excess_bound(run, X[::-1])
    with pytest.raises(TypeError, match="rounds=100"):
        excess_bound(run, 100)


def test_the_stakes_share_at_most_the_purse_and_never_run_out():
    assert 0.99 < SHARES.sum() <= 1 and (np.diff(STARTS) >= 0).all()
    assert 9 * int(STARTS[-1]) > 2**63


@pytest.mark.parametrize("seed", range(3))
def test_a_slightly_worse_candidate_is_dropped_in_the_end(seed):
    labels = np.random.default_rng(seed).random(6_000_000) < 0.5015
    pair, rows = Scores([[-1.0, 1.0]]), np.zeros(len(labels), int)
    run = simulate(Betting(), pair, rows, labels, shuffle=False)
    assert run.survivors.tolist() == [1]
    # Before that, the bound is its formula with the stakes that have joined.
    t = min(50_000, run.dropped[0] - 1)
    D = np.where(labels[:t], 1, -1) * (1 if run.leader[t - 1] else -1)
    expected = min(
        (np.log(40 / share) - np.log1p(stake * D[start - 1 :]).sum()) / (stake * (t - start + 1))
        for stake, share, start in zip(STAKES, SHARES, STARTS, strict=True)
        if start <= t
    )
    assert excess_bound(run, rounds=t) == pytest.approx(expected)


def test_the_bound_at_its_edges():
    assert excess_bound(simulate(Betting(), H, x, y, budget=0), x) == excess_bound(trace, x, 1) == 1
    assert excess_bound(simulate(Betting(), H.take([0, 20]), x, y), x) == 0
    with pytest.raises(ValueError, match="from 1 to 4000"):
        excess_bound(trace, x, 4001)
    with pytest.raises(ValueError, match="must come from Betting"):
        excess_bound(simulate(IWAL(), H, x, y), x)
