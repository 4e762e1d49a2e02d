#!/usr/bin/env python3
"""Benchmarks tenon-spark against Spark's own CSV read, join and write, on the same executors.

Each is timed as a whole process, so both pay for starting Spark. The benchmark fails if their rows differ.
scripts/benchmark-spark installs, builds and runs it.
"""

import argparse
import contextlib
import ctypes
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmark_case import (
    BUILD_DIRECTORY,
    TENON,
    BenchmarkCase,
    Runner,
    Timing,
    compute_digest,
    remove_output,
    run_once,
)

PR_SET_CHILD_SUBREAPER = 36
KEYS = {"lookup": "customer_id", "pairs": "session"}
LOOPBACK = ["spark.driver.bindAddress=127.0.0.1", "spark.driver.host=127.0.0.1", "spark.ui.enabled=false"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workload", nargs="?", choices=KEYS, default="lookup")
    parser.add_argument("--scale", default="4.5", help="as for tenon-bench (default: 4.5, over 2 GB of lookup)")
    parser.add_argument("--master", default="local-cluster[2,1,1024]")
    parser.add_argument("--conf", action="append", default=[], metavar="NAME=VALUE", help="a setting for both")
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--bin", type=Path, default=BUILD_DIRECTORY, help="the directory of tenon and tenon-bench")
    parser.add_argument("--dir", type=Path, help="keep the generated files here, and use them again")
    return parser.parse_args()


def generate_inputs(arguments: argparse.Namespace, directory: Path) -> list[Path]:
    """The workload's two tables, the larger first, with job.json beside them."""
    name = arguments.workload
    command = ["tenon-bench", "--dir", str(directory), "--scale", arguments.scale, "--generate", name]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    inputs = sorted((directory / name).glob("*.csv"), key=lambda path: -path.stat().st_size)
    job = {"version": 1, "command": "join", "inputs": [{"path": path.name, "keys": [KEYS[name]]} for path in inputs]}
    (directory / name / "job.json").write_text(json.dumps(job))
    return inputs


def make_cases(arguments: argparse.Namespace, inputs: list[Path]) -> list[BenchmarkCase]:
    """Returns one case for Tenon and one for Spark, each with its own output."""
    directory, key = inputs[0].parent, KEYS[arguments.workload]
    settings = (LOOPBACK if arguments.master.startswith("local") else []) + arguments.conf
    common = ["--master", arguments.master, *(word for setting in settings for word in ("--conf", setting))]
    tenon = [Path(sys.executable).with_name("tenon-spark"), *common, "job.json", "-o", "Tenon/", "--report=report.json"]
    spark = [sys.executable, Path(__file__).resolve().with_name("spark_baseline.py"), *common, key, *inputs]
    # Spark moves the key to the front, so both results are read with it there.
    parts = "read_csv('{}/part-*', all_varchar = true, header = true, delim = ',')"
    reader = f"(SELECT {key}, * EXCLUDE ({key}) FROM {parts})"
    return [
        BenchmarkCase(
            arguments.workload, directory, [Runner(program, "", shlex.join(map(str, command)))], program, reader
        )
        for program, command in ((TENON, tenon), ("Spark", [*spark, directory / "Spark"]))
    ]


def get_cpu_seconds() -> float:
    """Returns the CPU time of all descendant processes. Spark's JVM outlives its Python, and is waited for here."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return os.times().children_user + os.times().children_system


def run_benchmark(arguments: argparse.Namespace, directory: Path) -> None:
    inputs = generate_inputs(arguments, directory)
    cases = make_cases(arguments, inputs)
    tenon, spark = Timing(""), Timing("")
    cpu_seconds: dict[str, list[float]] = {case.output: [] for case in cases}
    for _ in range(arguments.repeat):
        for case, timing in zip(cases, (tenon, spark), strict=True):
            before = get_cpu_seconds()
            run_once(case, case.runners[0], timing)
            cpu_seconds[case.output].append(get_cpu_seconds() - before)
        report = json.loads(inputs[0].with_name("report.json").read_text())
        tenon.job_seconds.append(report["seconds"])

    size = sum(path.stat().st_size for path in inputs)
    print(f"{arguments.workload}: {size / 1e9:.2f} GB in, {report['rows_out']:,} rows out, on {arguments.master}")
    tenon_job_seconds, spark_job_seconds = (statistics.median(timing.job_seconds) for timing in (tenon, spark))
    print(f"Tenon: {tenon.median:.1f} s, or {tenon_job_seconds:.1f} s without starting and stopping Spark's driver")
    print(f"Spark: {spark.median:.1f} s, or {spark_job_seconds:.1f} s")
    print(f"Spark / Tenon: {spark.median / tenon.median:.1f}x, or {spark_job_seconds / tenon_job_seconds:.1f}x")
    print(
        "Processor time:", ", ".join(f"{name} {statistics.median(times):.1f} s" for name, times in cpu_seconds.items())
    )
    stages = (f"{stage['name']} {stage['seconds']:.1f} s" for stage in report["stages"])
    print("Tenon's stages:", ", ".join(stages), flush=True)

    digests = [compute_digest(case) for case in cases]
    for case in cases:
        remove_output(case)
    if digests[0] != digests[1]:
        sys.exit(f"error: the rows differ (count, sum of hashes): {digests}")
    print("The rows are the same.")


def main() -> None:
    arguments = parse_arguments()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.environ["PATH"] = f"{arguments.bin.resolve()}{os.pathsep}{os.environ['PATH']}"
    if arguments.master.startswith("local"):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="tenon-benchmark-") as temp_directory:
        run_benchmark(arguments, (arguments.dir or Path(temp_directory)).resolve())


if __name__ == "__main__":
    main()
