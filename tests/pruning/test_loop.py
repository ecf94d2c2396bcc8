"""The compiled loop makes the decisions of the plain one, and both those worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachal_lib import (
    BTAL,
    IWAL,
    IWALD,
    Betting,
    Hinge,
    Hyperplanes,
    Models,
    Oracle,
    PaperLoss,
    Passive,
    Scores,
    Teacher,
    TeacherFree,
    Thresholds,
    ZeroOne,
    data,
    empirical_loss,
    radius,
    risks,
    simulate,
    wealth,
)  # fmt: skip
from teachal_lib.pruning import named_rule, simulation
from teachal_lib.pruning.names import BUILT_IN

LOSSES = [PaperLoss(), Hinge(40), ZeroOne()]
either_loop = pytest.mark.parametrize("engine", ["plain", "compiled"])


def both(name, H, X, y, pool, teacher, loss=None, seed=0, **options):
    rule = named_rule(name, teacher=Teacher(H[teacher], pool), pool=pool, **options)
    same = {"loss": loss, "seed": seed}
    plain = simulate(rule, H, X, Oracle(y, (-1, 1)), engine="plain", **same)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(simulation, "algorithm1")  # so that this is really the other loop
        fast = simulate(rule, H, X, Oracle(y, (-1, 1)), **same)
    # Generated hypotheses come to differ by rounding only, and then either may lead.
    exact = ["rows", "signs", "n_candidates", "born", "dropped", "teacher"]
    for field in exact + ["leader"] * (not rule.n_new):
        np.testing.assert_array_equal(getattr(fast, field), getattr(plain, field), err_msg=field)
    for field in ("p", "slack", "gain", "final_loss", "memory"):
        np.testing.assert_allclose(
            getattr(fast, field), getattr(plain, field), 0, 1e-9, err_msg=field
        )
    return fast


def problem(seed, n, d, T, kind="hyperplanes"):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (T + 30, 1 if kind == "thresholds" else d))
    y = np.where(X[:, 0] + 0.3 * rng.standard_normal(len(X)) > 0, 1, -1)
    H = Hyperplanes.random(n, X.shape[1], norm=12, seed=seed)
    if kind == "thresholds":
        H = Thresholds(rng.uniform(-1, 1, n), 10)
    elif kind == "models":
        H = Models([H[i] for i in range(n)], cut=0)
    elif kind == "scores":
        H, X = Scores(H.scores(X), cut=0), np.arange(len(X))
    return H, X[:T], y[:T], X[T:]


@pytest.mark.parametrize("kind", ["hyperplanes", "thresholds", "models", "scores"])
@pytest.mark.parametrize("name", BUILT_IN)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(1, 150),
    d=st.integers(1, 6),
    T=st.integers(1, 300),
    loss=st.sampled_from(LOSSES),
    scale=st.sampled_from([0.03, 0.2, 1.0]),
    delta=st.floats(0.001, 0.9),
)
def test_random_problems(name, kind, seed, n, d, T, loss, scale, delta):
    scale = 1 if name == "Betting" else scale
    both(name, *problem(seed, n, d, T, kind), seed % n, loss, seed, scale=scale, delta=delta)


@pytest.mark.parametrize("name", ["IWAL", "IWAL-D", "BTAL"])
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(2, 80),
    n_new=st.integers(1, 3),
    loss=st.sampled_from(LOSSES),
    scale=st.sampled_from([0.3, 1.0]),
)
def test_generation_on_random_problems(name, seed, n, n_new, loss, scale):
    task = problem(seed, n, 3, 90)
    both(f"{name} with generation", *task, seed % n, loss, seed, n_new=n_new, scale=scale)


def test_a_poor_teacher_is_replaced():
    H, X, y, pool = problem(0, 60, 3, 1500)
    fast = both("BTAL with generation", H, X, y, pool, risks(H, X, y).argmax())
    assert fast.teacher[0] == -1 and fast.teacher[-1] >= len(H)
    assert np.array_equal(fast.born[len(H) :], 1 + np.flatnonzero(fast.queried))


def on_real_data(name, dataset, rounds):
    split = data.split(data.load(dataset))
    X, y = data.draw(split.X_train, split.y_train, rounds, 0)
    H = Hyperplanes.random(300, X.shape[1])
    fast = both(name, H, X, y, split.pool[:500], risks(H, X, y).argmin())
    assert name == "Passive" or len(fast.survivors) < len(H)


@pytest.mark.parametrize("name", BUILT_IN)
def test_bundled_data(name):
    on_real_data(name, "breast_cancer", 4000)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("dataset", ["magic04", "shuttle"])
def test_the_papers_data(paper_data, dataset, name):
    on_real_data(name, dataset, 8000)


def test_a_stake_that_joins_late():
    H, y = Scores(np.tile([1.0, -1.0], (41_000, 1)), cut=0), np.tile([1, -1], 20_500)
    trace = both("Betting", H, np.arange(len(y)), y, np.arange(1), 0, delta=1e-9)
    assert trace.memory.shape == (6, 2) and trace.memory[5].any()


# Under Hinge(1) and the label +1, a score s has the loss (1 − s)/2.
BY_HAND = Scores([[1, 0, 0.5], [0, 0, 0.5], [0.5, -1, 0]], cut=0)
ONES = np.ones(3), (-1, 1)


@either_loop
def test_three_rounds_by_hand(engine):
    # Losses (0, ½, ¼) at p = ½; then p = ¼ and no query; then (¼, 1, ½) at p = ¾.
    rule, coins = IWAL(scale=0.25 / radius(3, 3, 0.1)), [0.4, 0.3, 0.7]
    play = {"coins": coins, "loss": Hinge(1), "engine": engine}
    trace = simulate(IWAL(), BY_HAND, np.arange(3), Oracle(*ONES), **play)
    assert trace.p.tolist() == [0.5, 0.25, 0.75] and trace.signs.tolist() == [1, 0, 1]
    assert trace.final_loss == pytest.approx([1 / 9, 7 / 9, 7 / 18])
    assert trace.slack[2] == pytest.approx(2 * np.sqrt(2 / 3 * np.log(2 * 3 * 4 * 9 / 0.1)))
    # With a last slack of ½ the first is 0.76, which drops the hypothesis that trails by 1.
    assert simulate(rule, BY_HAND, np.arange(3), Oracle(*ONES), **play).dropped.tolist() == [
        0,
        1,
        0,
    ]


@either_loop
def test_each_slack_by_hand(engine):
    # After row 0 the gaps are (0, 1, ½). On row 2 as the pool, 𝓛 to the leader is (0, ¾, ¼).
    def run(kind, *given, unit):
        rule = kind(*given, scale=unit / radius(1, 3, 0.1))
        oracle = Oracle([1], (-1, 1))
        trace = simulate(rule, BY_HAND, [0], oracle, coins=[0], loss=Hinge(1), engine=engine)
        return trace.survivors.tolist()

    teacher = Teacher(BY_HAND[1], [2])
    assert [run(IWAL, unit=u) for u in (0.24, 0.26, 0.51)] == [[0], [0, 2], [0, 1, 2]]
    assert [run(TeacherFree, unit=u) for u in (0.49, 0.51)] == [[0], [0, 2]]
    assert [run(BTAL, teacher, unit=u) for u in (0.28, 0.29, 0.58)] == [[0], [0, 2], [0, 1, 2]]
    assert [run(IWALD, [2], unit=u) for u in (0.39, 0.41, 0.58)] == [[0], [0, 2], [0, 1, 2]]


@either_loop
def test_a_bet_by_hand(engine):
    # The first leader is hypothesis 0, so D = (0, 1, ½). The five stakes sum to 1.415.
    oracle = Oracle([1], (-1, 1))
    trace = simulate(Betting(), BY_HAND, [0], oracle, coins=[0], loss=Hinge(1), engine=engine)
    assert wealth(trace) == pytest.approx(1 + 0.19 * 1.415 * np.array([0, 1, 0.5]))


@either_loop
def test_no_slack_and_no_noise_is_cal(engine):
    x, H = np.random.default_rng(0).random(5000), Thresholds(np.linspace(0, 1, 101))
    trace = simulate(TeacherFree(scale=0), H, x, x > H.cuts[37], loss=ZeroOne(), engine=engine)
    assert trace.survivors.tolist() == [37] and trace.labels[-1] < 25


def test_empirical_loss_is_equation_3():
    H, X, y, _ = problem(3, 5000, 2, 400)
    trace = simulate(IWAL(scale=0.05), H, X, y)
    weights = np.divide(trace.queried, trace.p, out=np.zeros(400), where=trace.queried)
    losses = 1 / (1 + 2 * np.exp(H.scores(X) * y[:, None]))
    sums, t = np.cumsum(weights[:, None] * losses[trace.rows], axis=0), np.array([400, 1, 53, 200])
    np.testing.assert_allclose(empirical_loss(trace, H, X, t), sums[t - 1] / t[:, None])


@either_loop
@pytest.mark.parametrize("budget", [0, 20])
def test_the_oracle_counts_and_the_budget_stops(engine, budget):
    H, X, y, _ = problem(4, 50, 2, 500)
    oracle, whole = Oracle(y), simulate(Betting(), H, X, y)
    part = simulate(Betting(), H, X, oracle, budget=budget, engine=engine)
    assert oracle.count == part.queried.sum() == budget and part.queried[-1:].all()
    assert np.array_equal(part.survivors, whole.alive(len(part.p)))


def test_rows_sorted_by_label_are_visited_in_a_recorded_random_order():
    H, X, y, _ = problem(5, 40, 1, 3000, "thresholds")
    X, y = X[y.argsort()], np.sort(y)
    trace = simulate(Betting(), H, X, y)
    again = simulate(Betting(), H, X[trace.rows], y[trace.rows], shuffle=False)
    assert risks(H, X, y).argmin() in trace.survivors
    assert sorted(trace.rows) == again.rows.tolist() == list(range(3000))
    assert np.array_equal(trace.signs, again.signs) and np.array_equal(trace.dropped, again.dropped)
    assert simulate(Passive(), H, X, y, coins=np.zeros(3000)).signs.tolist() == y.tolist()


def test_the_frame_has_a_row_for_each_round():
    H, X, y, _ = problem(4, 50, 2, 500)
    frame = simulate(Betting(), H, X, y).to_frame().set_index("round")
    asked = frame[frame.queried]
    assert frame.index.tolist() == list(range(1, 501)) and frame.labels[500] == len(asked) < 500
    assert asked.label.tolist() == y[asked.row].tolist()
