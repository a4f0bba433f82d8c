"""Weighted sums of nodes, for building networks."""

Sum = dict[str, float]
"""Weights by source. Linear steps cost no node: they fold into the next node's links."""

_ROUNDING_ERROR = 1e-12


def mix(*terms: tuple[float, Sum]) -> Sum:
    """A weighted sum of sums."""
    if len(terms) == 1:
        ((factor, weights),) = terms
        return {s: own for s, w in weights.items() if abs(own := factor * w) > _ROUNDING_ERROR}
    total: Sum = {}
    for factor, weights in terms:
        for source, weight in weights.items():
            if source in total:
                total[source] += factor * weight
            else:
                total[source] = factor * weight
    if min(map(abs, total.values()), default=1.0) > _ROUNDING_ERROR:
        return total
    return {source: weight for source, weight in total.items() if abs(weight) > _ROUNDING_ERROR}
