"""The network of Figure 5, as a learner for BTAL⁺.

The layers are the paper's: convolution, ReLU, convolution, ReLU, max pooling, dropout, dense,
ReLU, dropout, dense. The paper gives no sizes, rates or optimiser, so those below are ours.
Every compiled function sees fixed shapes, and every random number comes from NumPy.
"""

import math
import os
from functools import reduce
from itertools import batched
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.special import expit

# XLA reads these when it first computes. Workers run side by side, so each takes one thread.
os.environ.setdefault("PJRT_NPROC", "1")
jax.config.update("jax_cpu_enable_async_dispatch", False)

FILTERS = (4, 8)  # each 3 × 3
UNITS = 32
DROPOUT = (0.25, 0.5)
BATCH = 16
RATE = 3e-3
BURST = 5  # steps between two checks of the fit
OPTIMISER = optax.adam(RATE)

Layers = list[tuple[Any, Any]]  # weights and bias


class CNN:
    """A classifier of square images, given as rows of `pixels` values, with labels ±1.

    Each call of `fit` takes `steps` Adam steps onward from the present weights. With `fitted`, it
    stops as soon as every row's label has that probability. `taken` counts all the steps.
    """

    def __init__(
        self, pixels: int, *, steps: int, fitted: float | None = None, seed: Any = 0
    ) -> None:
        side = math.isqrt(pixels)
        if side**2 != pixels or side < 6 or side % 2:
            raise ValueError(f"pixels must be the square of an even number from 6 up, got {pixels}")
        self.steps, self.fitted, self.taken = steps, fitted, 0
        self.rng = np.random.default_rng(seed)
        pooled = ((side - 4) // 2) ** 2 * FILTERS[1]
        shapes = [(3, 3, 1, FILTERS[0]), (3, 3, *FILTERS), (pooled, UNITS), (UNITS, 1)]
        self.layers: Layers = [self._layer(shape) for shape in shapes]
        self.state = jax.jit(OPTIMISER.init)(self.layers)

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """Descend the weighted loss of Eq. (3), drawing rows in proportion to their weights."""
        p = None if sample_weight is None else sample_weight / sample_weight.sum()
        X, y = X.astype(np.float32, copy=False), y.astype(np.float32)
        for burst in batched(
            self.rng.choice(len(X), (self.steps, BATCH), p=p), BURST, strict=False
        ):
            for rows in burst:
                batch = X[rows], y[rows], self._masks(BATCH)
                self.layers, self.state = _step(self.layers, self.state, *batch)
            self.taken += len(burst)
            if self.fitted is not None and self.fits(X, y, self.fitted):
                break
        return self

    def fits(self, X: np.ndarray, y: np.ndarray, probability: float) -> bool:
        """Does every label have this probability? The newest rows, which fail most, go first."""
        blocks = (slice(max(end - BATCH, 0), end) for end in range(len(X), 0, -BATCH))
        return all(expit(y[rows] * self(X[rows])).min() >= probability for rows in blocks)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The score h(x) of each row, with dropout off."""
        return np.concatenate([_scores(self.layers, rows) for rows in _batches(X)])[: len(X)]

    def votes(self, X: np.ndarray, n: int) -> np.ndarray:
        """The scores, shape (rows, n), of n networks drawn by dropout."""
        features = np.concatenate([_features(self.layers, rows) for rows in _batches(X)])
        return np.asarray(_votes(self.layers, features, self._masks(n)))[: len(X)]

    def _layer(self, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        weights = self.rng.normal(0, math.prod(shape[:-1]) ** -0.5, shape)
        return weights.astype(np.float32), np.zeros(shape[-1], np.float32)

    def _masks(self, n: int) -> list[np.ndarray]:
        """n dropout masks for the input of each dense layer."""
        return [
            (self.rng.random((n, len(weights)), np.float32) >= rate) / np.float32(1 - rate)
            for (weights, _), rate in zip(self.layers[2:], DROPOUT, strict=True)
        ]


def _batches(X: np.ndarray) -> np.ndarray:
    """X in whole batches, padded with blank images."""
    padded = np.zeros((math.ceil(len(X) / BATCH) * BATCH, X.shape[1]), np.float32)
    padded[: len(X)] = X
    return padded.reshape(-1, BATCH, X.shape[1])


@jax.jit
def _features(layers: Layers, X: jax.Array) -> jax.Array:
    """Convolution, ReLU, convolution, ReLU, 2 × 2 max pooling.

    The axes are (channel, y, x, image), and each 2 × 2 block of pixels is held as four groups of
    channels. The result is the same, and one wide matrix product beats many narrow convolutions.
    """
    (w, b), (v, c) = layers[:2]
    half = math.isqrt(X.shape[1]) // 2
    x = X.reshape(-1, half, 2, half, 2).transpose(2, 4, 1, 3, 0).reshape(4, half, half, -1)
    x = jax.nn.relu(_convolve(x, w) + jnp.tile(b, 4)[:, None, None, None])
    corners = jnp.split(_convolve(x, v), 4)
    pooled = reduce(lambda a, b: jnp.where(a > b, a, b), corners)  # a maximum with a cheap gradient
    return jax.nn.relu(pooled + c[:, None, None, None]).reshape(-1, len(X)).T


def _convolve(x: jax.Array, filters: jax.Array) -> jax.Array:
    """Apply 3 × 3 filters in each corner of every 4 × 4 window, which is four blocks."""
    pads = [((i, 1 - i), (j, 1 - j), (0, 0), (0, 0)) for i in (0, 1) for j in (0, 1)]
    shifted = jnp.concatenate([jnp.pad(filters, pad) for pad in pads], axis=-1)
    matrix = shifted.reshape(2, 2, 2, 2, -1).swapaxes(1, 2).reshape(4 * len(x), -1)
    windows = jnp.concatenate([x[:, :-1, :-1], x[:, :-1, 1:], x[:, 1:, :-1], x[:, 1:, 1:]])
    return (matrix.T @ windows.reshape(len(matrix), -1)).reshape(-1, *windows.shape[1:])


def _head(layers: Layers, features: jax.Array, masks: Any = (1.0, 1.0)) -> jax.Array:
    (w, b), (v, c) = layers[2:]
    return ((jax.nn.relu((features * masks[0]) @ w + b) * masks[1]) @ v + c)[:, 0]


@jax.jit
def _scores(layers: Layers, X: jax.Array) -> jax.Array:
    return _head(layers, _features(layers, X))


@jax.jit
def _votes(layers: Layers, features: jax.Array, masks: list[jax.Array]) -> jax.Array:
    return jax.lax.map(lambda mask: _head(layers, features, mask), masks).T


@jax.jit
def _step(
    layers: Layers, state: Any, X: jax.Array, y: jax.Array, masks: list[jax.Array]
) -> tuple[Layers, Any]:
    def loss(layers: Layers) -> jax.Array:
        margins = y * _head(layers, _features(layers, X), masks)
        return jnp.mean(jax.nn.sigmoid(-margins - math.log(2)))  # PaperLoss, 1/(1 + 2 exp(m))

    updates, state = OPTIMISER.update(jax.grad(loss)(layers), state)
    return optax.apply_updates(layers, updates), state
