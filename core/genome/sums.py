"""Weighted sums of nodes, for building networks."""

Sum = dict[str, float]
"""Weights by source. Linear steps cost no node: they fold into the next node's links."""

_ROUNDING_ERROR = 1e-12


def mix(*terms: tuple[float, Sum]) -> Sum:
    """A weighted sum of sums."""
    total: Sum = {}
    for factor, weights in terms:
        for source, weight in weights.items():
            total[source] = total.get(source, 0.0) + factor * weight
    return {source: weight for source, weight in total.items() if abs(weight) > _ROUNDING_ERROR}
