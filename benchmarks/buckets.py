"""What a prefix of 1,000 objects costs: the first time, unchanged, and with one object changed.

Usage: python -m benchmarks.buckets [OBJECTS]

It starts Azurite and moto on loopback. Downloads are counted in their logs.
"""

import asyncio
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.buckets import Azurite, Moto
from workbench.address import Address
from workbench.buckets.mirror import Mirror
from workbench.limits import Limits

ROWS = "day,units\n" + "2024-01-01,1\n" * 200


def measure(cloud, objects, cache):
    bucket = cloud.new()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: cloud.put(bucket, f"sales/{number}.csv", ROWS), range(objects)))
    address = Address(f"{cloud.scheme}://{bucket}/sales")
    for case, expected in (("first", objects), ("unchanged", 0), ("one changed", 1)):
        if expected == 1:
            cloud.put(bucket, "sales/0.csv", ROWS.replace(",1", ",2"))
        before, started, cpu = cloud.downloads(bucket), time.perf_counter(), time.process_time()
        folder = asyncio.run(Mirror(address, cache, Limits(), cloud.variables).path())
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
        fetched = cloud.downloads(bucket) - before
        print(f"{type(cloud).__name__:<8} {case:<12} fetched {fetched:>5,} in {seconds:.2f} s ({cpu:.2f} s of our CPU)")
        assert (fetched, len(list(folder.iterdir()))) == (expected, objects)


if __name__ == "__main__":
    for kind in (Azurite, Moto):
        with closing(kind()) as cloud, tempfile.TemporaryDirectory() as cache:
            measure(cloud, int(sys.argv[1]) if sys.argv[1:] else 1_000, Path(cache))
