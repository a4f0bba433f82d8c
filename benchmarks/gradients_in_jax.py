"""The peer of `gradients`, which runs this file in a Python that has JAX.

It reads a champion as dense matrices, and answers each line of input with the seconds that its
fastest way takes for all steps.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree

MOMENTUM, MEMORY = 0.9, 0.99


def loss(champion: Any, genes: Any, x: Any, y: Any) -> Any:
    waves = {
        end: jnp.sin(genes[end] @ np.float32(places)) for end, places in champion["places"].items()
    }
    activity, squares = {"input": x}, 0.0
    for sheet in champion["sheets"]:
        name, own = sheet["id"], waves[f"to {sheet['id']}"]
        z = genes[f"bias {name}"] @ own[: len(genes[f"bias {name}"])]
        for source, gain in sheet["sources"].items():
            blends, terms = genes[f"blends {source} {name}"], genes[f"terms {source} {name}"]
            across = (gain * terms[:, None] * blends) @ waves[f"from {source}"][: blends.shape[1]]
            weights = across.T @ own[: len(terms)]
            z, squares = z + activity[source] @ weights, squares + jnp.square(weights).sum()
        activity[name] = jnp.where(z > 0, z, sheet["leak"] * z)
    misses = -(jax.nn.log_softmax(z) * jax.nn.one_hot(y, z.shape[1])).sum() / len(y)
    return misses + champion["penalty"] / 2 * squares


def descend(
    gradient_of: Any, rates: Any, genes: Any, x: Any, y: Any, batches: Any, sizes: Any
) -> Any:
    def step(state: Any, given: Any) -> tuple[Any, None]:
        (genes, means, squares), (batch, size) = state, given
        pulls = gradient_of(genes, x[batch], y[batch])
        means = jax.tree.map(lambda m, g: MOMENTUM * m + (1 - MOMENTUM) * g, means, pulls)
        squares = jax.tree.map(lambda s, g: MEMORY * s + (1 - MEMORY) * g * g, squares, pulls)
        genes = jax.tree.map(
            lambda w, r, m, s: w - size * r * m / (jnp.sqrt(s) + 1e-8), genes, rates, means, squares
        )
        return (genes, means, squares), None

    counts, zeros = jnp.arange(1, len(sizes) + 1), jax.tree.map(jnp.zeros_like, genes)
    unbiased = sizes * jnp.sqrt(1 - MEMORY**counts) / (1 - MOMENTUM**counts)
    return jax.lax.scan(step, (genes, zeros, zeros), (batches, unbiased))[0][0]


def seconds(work: Any) -> float:
    start = time.process_time()
    jax.block_until_ready(work())
    return time.process_time() - start


def main() -> None:
    champion = json.loads(Path(sys.argv[1]).read_text())
    genes, rates = (
        {k: jnp.float32(np.array(v)) for k, v in champion[it].items()} for it in ("genes", "rates")
    )
    x, y, batches, sizes = (
        jnp.array(np.array(champion[it])) for it in ("x", "y", "batches", "sizes")
    )
    (flat, unflattened), by_matrix = ravel_pytree(genes), jax.grad(partial(loss, champion))
    as_one = jax.grad(lambda flat, *rows: loss(champion, unflattened(flat), *rows))
    # Adam may see a matrix for each mapping and wave, or one vector of all genes.
    layouts = (by_matrix, rates, genes), (as_one, ravel_pytree(rates)[0], flat)
    ways = [
        partial(jax.jit(partial(descend, *how)), start, x, y, batches, sizes)
        for *how, start in layouts
    ]
    found = jax.jit(by_matrix)(genes, x[batches[0]], y[batches[0]]), ways[0]()
    print(json.dumps(jax.tree.map(lambda it: it.tolist(), found)), flush=True)
    for _ in sys.stdin:
        print(min(map(seconds, ways * 2)), flush=True)


if __name__ == "__main__":
    main()
