"""Timing and reporting for the benchmarks. Each figure is a ratio to a peer measured in the same run."""

import time


def seconds(job, *, repeat=3, warm=True, clock=time.process_time):
    """Return the least time of `repeat` calls, and what the job returned. CPU time covers every thread."""
    if warm:
        job()
    times = []
    for _ in range(repeat):
        start = clock()
        answer = job()
        times.append(clock() - start)
    return min(times), answer


def report(what, value, *, at_least=None, at_most=None, detail=""):
    """Print one figure beside its target."""
    met = value >= at_least if at_most is None else value <= at_most
    target = f">= {at_least:g}" if at_most is None else f"<= {at_most:g}"
    print(f"{'met   ' if met else 'MISSED'} {what}: {value:.3g} (target {target}) {detail}", flush=True)
