"""The peers in jit-compiled JAX."""

import functools
import time

import jax
import jax.numpy as jnp
import model
import numpy as np
import optax
from model import Array, Arrays, Settings, Work

jax.config.update("jax_default_matmul_precision", "float32")

OPS = model.Ops(
    xp=jnp,
    linear=lambda x, weights, bias: x @ weights + bias,
    sigmoid=jax.nn.sigmoid,
    softplus=jax.nn.softplus,
    relu=jax.nn.relu,
    batch_norm=lambda x, scale, offset: jax.nn.standardize(x, axis=0, epsilon=1e-5) * scale + offset,
    squared_error=lambda a, b: ((a - b) ** 2).sum(),
    whiten=lambda x, lower: jax.scipy.linalg.solve_triangular(lower, x.T, lower=True).T,
)


def on_device(arrays: Arrays) -> Arrays:
    """Lays each layer out as [inputs, outputs], as Flax does."""
    return {k: jnp.array(v.T if k.endswith("/weights") else v) for k, v in arrays.items()}


def steps(arrays: Arrays, settings: Settings) -> Work:
    method = settings["method"]
    weights = on_device(model.trainable(arrays))
    data = tuple(jnp.array(arrays["data/" + name]) for name in ("x", "y", "target"))
    loss = functools.partial(model.loss, OPS, settings, model.fixed_deviations(arrays, method))
    adam = optax.adam(method["lr"], method["momentum"], method["square_decay"])
    optimizer = optax.chain(optax.add_decayed_weights(method["l2"]), adam)
    state = weights, optimizer.init(weights)

    @functools.partial(jax.jit, donate_argnums=0)
    def update(state: Array, data: Array, rows: Array, target_rows: Array) -> tuple[Array, Array]:
        (weights, moments), (x, y, target) = state, data
        value, gradients = jax.value_and_grad(loss)(weights, x[rows], y[rows], target[target_rows])
        changes, moments = optimizer.update(gradients, moments, weights)
        return (optax.apply_updates(weights, changes), moments), value

    def step(rows: Array, target_rows: Array) -> Array:
        nonlocal state
        state, value = update(state, data, rows, target_rows)
        return value

    first = np.arange(method["batch"])
    source_rows, target_rows = (model.batches(len(data[i]), method["batch"]) for i in (0, 2))

    def run_round() -> int:
        return len(jax.block_until_ready([step(next(source_rows), next(target_rows)) for _ in range(settings["steps"])]))

    return [float(step(first, first)) for _ in range(settings["checked_steps"])], run_round


def effects(arrays: Arrays, settings: Settings) -> Work:
    """do(X) with the first layer split. It takes the number of queries at a time that is fastest here."""
    method, w = settings["method"], on_device(arrays)
    means = w["data/x"][:, : settings["dim_r"]]

    @functools.partial(jax.jit, static_argnums=2)
    def predict(w: Arrays, queries: Array, at_once: int) -> Array:
        noise_key, bank_key = jax.random.split(jax.random.key(0))
        noise = method["r_noise"] * jax.random.normal(noise_key, (method["ni"], queries.shape[1]))
        from_r = (queries @ w["readout/r/weights"] + w["readout/r/bias"])[:, None] + noise @ w["readout/r/weights"]
        draws = jax.random.randint(bank_key, (len(queries), method["nj"]), 0, len(w["readout/bank"]))

        def one(query: tuple[Array, Array]) -> Array:
            hidden = jax.nn.relu(query[0][:, None] + w["readout/bank"][query[1]])
            return jax.nn.softmax(hidden @ w["readout/output/weights"] + w["readout/output/bias"]).mean((0, 1))

        return jax.lax.map(one, (from_r, draws), batch_size=at_once)

    def seconds(at_once: int) -> float:
        start = time.perf_counter()
        predict(w, means[:256], at_once).block_until_ready()
        return time.perf_counter() - start

    best = min([1, 2, 4, 16, 64] * 2, key=seconds)
    answer = predict(w, means[: settings["checked_queries"]], best).flatten().tolist()
    return answer, lambda: len(predict(w, means, best).block_until_ready())
