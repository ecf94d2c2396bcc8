"""The network against its layers written out in NumPy."""

from copy import deepcopy

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from teachal_lib.experiments.cnn import CNN


def plain_scores(layers, X, side):
    x = X.reshape(-1, side, side, 1)
    for w, b in layers[:2]:
        windows = sliding_window_view(x, (3, 3), axis=(1, 2))
        x = np.maximum(np.einsum("nyxcij,ijcf->nyxf", windows, w) + b, 0)
    x = sliding_window_view(x, (2, 2), axis=(1, 2))[:, ::2, ::2].max(axis=(-1, -2))
    (w, b), (v, c) = layers[2:]
    return (np.maximum(x.transpose(0, 3, 1, 2).reshape(len(x), -1) @ w + b, 0) @ v + c)[:, 0]


@pytest.mark.parametrize("side", [8, 28])
def test_scores_match_the_plain_layers(side):
    rng = np.random.default_rng(0)
    net, X = CNN(side**2, steps=1), rng.random((37, side**2))
    net.layers = [(w, rng.normal(0, 0.1, b.shape).astype(np.float32)) for w, b in net.layers]
    np.testing.assert_allclose(net(X), plain_scores(net.layers, X, side), atol=1e-5)


@pytest.mark.parametrize("heavy", [0, 1])
def test_the_weights_settle_conflicting_labels(heavy):
    X, y = np.ones((2, 64)), np.array([-1, 1])
    net = CNN(64, steps=60).fit(X, y, 1 + 9.0 * (np.arange(2) == heavy))
    assert np.sign(net(X)[0]) == y[heavy]


def test_a_copy_trains_alike_and_leaves_the_original_alone():
    X, y = np.random.default_rng(0).random((4, 64)), np.array([-1, 1, -1, 1])
    net = CNN(64, steps=3)
    before, trained = net(X), deepcopy(net).fit(X, y)(X)
    np.testing.assert_array_equal(net(X), before)
    np.testing.assert_array_equal(net.fit(X, y)(X), trained)
    assert (trained != before).all()


def test_training_stops_once_every_row_is_fitted_and_no_sooner():
    X, y = np.random.default_rng(0).random((20, 64)), np.tile([-1, 1], 10)
    net = CNN(64, steps=5000, fitted=0.9).fit(X, y)
    assert net.taken < 5000 and (y * net(X)).min() >= np.log(9)
    earlier = CNN(64, steps=5000, fitted=0.6).fit(X, y)
    assert earlier.taken < net.taken and (y * earlier(X)).min() < np.log(9)


def test_rows_that_cannot_be_fitted_cost_no_more_than_the_limit():
    assert CNN(64, steps=12, fitted=0.9).fit(np.ones((2, 64)), np.array([-1, 1])).taken == 12


def test_each_vote_is_one_network():
    votes = CNN(64, steps=1).votes(np.ones((2, 64)), 5)
    np.testing.assert_allclose(votes[0], votes[1], rtol=1e-5)
    assert len(set(votes[0])) == 5


def test_rows_must_be_square_images():
    with pytest.raises(ValueError, match="pixels"):
        CNN(30, steps=1)
