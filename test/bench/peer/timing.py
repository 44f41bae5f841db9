"""How every peer is timed. tenslet-bench does the same."""

import statistics
import time
from collections.abc import Callable


def time_us(launch: Callable[[], object], finish: Callable[[], None], calls: int) -> float:
    """The median of 5 batches of back-to-back calls, by the host's clock, after one more to warm up."""
    batches = []
    for _ in range(6):
        finish()
        start = time.perf_counter()
        for _ in range(calls):
            launch()
        finish()
        batches.append((time.perf_counter() - start) / calls * 1e6)
    return statistics.median(batches[1:])
