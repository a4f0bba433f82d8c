"""Weighted sums of nodes, for building networks."""

Sum = dict[str, float]
"""Weights by source. Linear steps cost no node: they fold into the next node's links."""

_ROUNDING_ERROR = 1e-12


def mix(*terms: tuple[float, Sum]) -> Sum:
    """A weighted sum of sums."""
    total: Sum = {}
    for factor, weights in terms:
        for source in weights:
            if source in total:
                total[source] += factor * weights[source]
            else:
                total[source] = factor * weights[source]
    for weight in total.values():
        if abs(weight) <= _ROUNDING_ERROR:
            return {source: w for source, w in total.items() if abs(w) > _ROUNDING_ERROR}
    return total
