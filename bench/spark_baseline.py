"""Spark's own CSV read, join and write. Prints the seconds that they take once its driver has started.

Fields are read as text, as in Tenon, so Spark needs no pass to infer types. Its result is unordered.
"""

import argparse
import time
from pathlib import Path

from pyspark.sql import SparkSession


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--master", required=True)
    parser.add_argument("--conf", action="append", default=[])
    parser.add_argument("key")
    for name in ("left", "right", "out"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    builder = SparkSession.builder.master(arguments.master)
    for setting in arguments.conf:
        builder = builder.config(*setting.split("=", 1))
    spark = builder.getOrCreate()

    start = time.perf_counter()
    left, right = (spark.read.csv(f"file://{path}", header=True) for path in (arguments.left, arguments.right))
    left.join(right, arguments.key).write.csv(f"file://{arguments.out}", header=True)
    print(time.perf_counter() - start)
    spark.stop()


if __name__ == "__main__":
    main()
