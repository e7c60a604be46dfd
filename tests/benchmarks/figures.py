"""Samples, ratios and their spread."""

import statistics
import time

_BLOCKS = 5


def timed(action):
    """Milliseconds on the wall clock."""
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def in_turns(rounds, **measures):
    """Samples of each measure, taken in rotation so that a slow spell hits all alike."""
    samples = {name: [] for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            samples[name].append(measure())
    return samples


def percentile_99(samples):
    return statistics.quantiles(samples, n=100, method="inclusive")[98]


def compare(name, ours, theirs, target, unit="ms", summary=statistics.median):
    """Prints a ratio, and its lowest and highest value over five consecutive blocks of samples."""
    count = min(_BLOCKS, len(ours), len(theirs))
    pairs = zip(_split(ours, count), _split(theirs, count), strict=True)
    ratios = [summary(one) / statistics.median(other) for one, other in pairs]
    mine, reference = summary(ours), statistics.median(theirs)
    values = f"{mine:.1f} against {reference:.1f} {unit}"
    row(
        name,
        values,
        mine / reference,
        target,
        f" ({min(ratios):.2f}-{max(ratios):.2f})" * (count > 1),
    )


def row(name, values, figure, target, spread=""):
    verdict = "" if target is None else f"{target} | {'met' if figure <= target else '**missed**'}"
    print(f"| {name} | {values} | {figure:.2f}{spread} | {verdict or '|'} |", flush=True)


def _split(samples, count):
    size = len(samples) // count
    return [samples[index * size : (index + 1) * size] for index in range(count)]
