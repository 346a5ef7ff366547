"""Times calls in turn, so that all meet the same load."""

from collections.abc import Callable
from time import perf_counter


def compare(calls: dict[str, Callable[[], object]], rounds: int = 5) -> str:
    """Each one's least time, and its ratio to that of "voxlight"."""
    least = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            start = perf_counter()
            result = call()
            least[name] = min(least[name], perf_counter() - start)
            del result
    ours = least["voxlight"]
    return ", ".join(f"{name} {1000 * s:.1f} ms ({s / ours:.1f}x)" for name, s in least.items())
