"""Runs one piece of work in a process of its own, so that nothing is cached from the last."""

import gc
import hashlib
import json
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

PATIENCE = 30
"""Seconds that one run is given."""


class Result(NamedTuple):
    milliseconds: float
    megabytes: float
    digest: str
    """Of the answer. It is empty if the run was stopped."""


def measure(module: str, name: str, patience: int = PATIENCE) -> Result:
    """The best of five runs, or of fewer if they are slow."""
    results: list[Result] = []
    while len(results) < 5 and sum(result.milliseconds for result in results) < 3_000:
        try:
            done = subprocess.run(
                [sys.executable, "-m", __name__, module, name],
                stdout=subprocess.PIPE,
                timeout=patience + 1,
                check=True,
            )
        except subprocess.TimeoutExpired:
            return Result(patience * 1000, 0, "")
        results.append(Result(*json.loads(done.stdout)))
    return min(results)


def _peak_megabytes() -> float:
    """Linux's `ru_maxrss` starts at that of the parent process, so its own count is read instead."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1e3
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _run(module: str, name: str) -> Result:
    work = import_module(f"benchmarks.{module}").WORK[name]
    gc.collect()
    start = time.process_time()
    result = work.run()
    spent = time.process_time() - start
    peak = _peak_megabytes()
    sys.set_int_max_str_digits(0)
    return Result(spent * 1000, peak, hashlib.sha256(repr(work.answer(result)).encode()).hexdigest())


if __name__ == "__main__":
    print(json.dumps(_run(*sys.argv[1:])))
