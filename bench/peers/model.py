"""CSG's loss at the mean of q, for either framework. The weights have the names that causalnb gives them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
Arrays = dict[str, Array]
Settings = dict[str, Any]
# The answer on the shared inputs, and a round that returns how many units it did.
Work = tuple[list[float], Callable[[], int]]

HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


@dataclass
class Ops:
    """What the frameworks spell differently. xp is torch or jax.numpy."""

    xp: Any
    linear: Callable[[Array, Array, Array], Array]
    sigmoid: Callable[[Array], Array]
    softplus: Callable[[Array], Array]
    relu: Callable[[Array], Array]
    batch_norm: Callable[[Array, Array, Array], Array]
    squared_error: Callable[[Array, Array], Array]  # Summed over everything.
    whiten: Callable[[Array, Array], Array]  # The rows of x, times the inverse of a lower triangle.


def trainable(arrays: Arrays) -> Arrays:
    return {k: v for k, v in arrays.items() if not k.startswith(("data/", "encoder/s_norm/mean", "encoder/s_norm/var"))}


def fixed_deviations(arrays: Arrays, method: Settings) -> Array:
    """The deviations of [s, v] under p(s) p(v), for the paper's fixed prior."""
    dim_s, dim_v = len(arrays["encoder/s/bias"]), len(arrays["encoder/v/bias"])
    shares = np.ones(dim_s + dim_v, np.float32)
    shares[2 * dim_s :] = math.sqrt(1 - method["correlation"] ** 2)
    return method["prior_std"] * shares


def batches(examples: int, size: int) -> Iterator[Array]:
    rng = np.random.default_rng(0)
    while True:
        yield from rng.permutation(examples)[: examples // size * size].reshape(-1, size)


def loss(ops: Ops, settings: Settings, deviations: Array, w: Arrays, x: Array, y: Array, target: Array) -> Array:
    xp, method = ops.xp, settings["method"]

    def dense(name: str, inputs: Array) -> Array:
        return ops.linear(inputs, w[name + "/weights"], w[name + "/bias"])

    def layer(name: str, inputs: Array) -> Array:
        return ops.sigmoid(dense(name, inputs))

    def log_normal(squares: Array, log_scale: Array, size: int) -> Array:
        return -0.5 * squares - log_scale - size * HALF_LOG_TWO_PI

    def log_prior(name: str, s: Array, v: Array) -> Array:
        if not settings["adapts"]:
            white = (xp.concatenate([s, v], 1) - method["prior_mean"]) / deviations
            return log_normal((white**2).sum() / len(s), xp.log(deviations).sum(), len(deviations))
        logs = [w[f"{name}/{part}/log_diagonal"] for part in "sv"]
        lss, lvv = (xp.diag(xp.exp(d)) + xp.tril(w[f"{name}/{part}/below"], -1) for part, d in zip("sv", logs))
        white_s = ops.whiten(s - w[name + "/s/mean"], lss)
        white_v = ops.whiten(v - w[name + "/v/mean"] - white_s @ w[name + "/link"].T, lvv)
        squares = ((white_s**2).sum() + (white_v**2).sum()) / len(s)
        return log_normal(squares, logs[0].sum() + logs[1].sum(), len(deviations))

    def generative(images: Array, prior: str) -> tuple[Array, Array]:
        """Returns s, and the batch's mean of log p(z) + log p(x|z) − log q(z|x)."""
        n, size = images.shape
        hidden = layer("encoder/hidden", images)
        v = layer("encoder/v", hidden)
        both = xp.concatenate([v, layer("encoder/side", hidden)], 1)
        s = layer("encoder/s", both)
        normed = ops.relu(ops.batch_norm(both, w["encoder/s_norm/scale"][0], w["encoder/s_norm/offset"][0]))
        raw = dense("encoder/v_std", hidden), dense("encoder/s_std", normed)
        log_q = log_normal(0, sum(xp.log(ops.softplus(r) + 1e-6).sum() for r in raw) / n, len(deviations))
        decoded = layer("decoder/x", layer("decoder/hidden", xp.concatenate([v, layer("decoder/side", s)], 1)))
        noise = method["noise_std"]
        likelihood = log_normal(ops.squared_error(decoded, images) / (n * noise**2), size * math.log(noise), size)
        return s, log_prior(prior, s, v) + likelihood - log_q

    s, source = generative(x, "prior")
    logit = dense("label", s)[:, 0]
    cross_entropy = (ops.softplus(logit) - y * logit).mean()
    total = (1 + method["elbo_weight"] * method["label_weight"]) * cross_entropy - method["elbo_weight"] * source
    if settings["adapts"]:
        total = total - method["target_weight"] * generative(target, "target_prior")[1]
    return total
