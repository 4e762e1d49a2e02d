#!/usr/bin/env python3
"""Benchmarks tenon against DuckDB, and against Polars if it is installed: whole processes, file to file.

Each baseline's configurations run once and the fastest is kept. Then the programs alternate, and the median counts.
A case fails if the programs' rows differ. scripts/benchmark installs, builds and runs it.
"""

import argparse
import dataclasses
import importlib.metadata
import json
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmark_case import BUILD_DIRECTORY, BenchmarkCase, CaseResult, run_case
from feature_tables import write_tables
from features import FEATURES, make_feature_case
from report import (
    format_chart,
    format_feature_table,
    format_ratio,
    format_seconds,
    format_tpch_table,
    format_workload_table,
)
from tpch import generate_tables, make_tpch_case
from workloads import WORKLOADS, make_workload_case


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="workloads or features (default: all)")
    suite = parser.add_mutually_exclusive_group()
    suite.add_argument("--tpch", action="store_true", help="benchmark a three-way join of TPC-H tables")
    suite.add_argument("--features", action="store_true", help="benchmark every other feature, against DuckDB")
    parser.add_argument("--scale", default="1", help="of the workloads, as for tenon-bench; or the TPC-H scale factor")
    parser.add_argument("--seed", default="1", help="of the workloads, as for tenon-bench")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 400_000, 4_000_000], help="for --features")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--threads", type=int, help="for every program (default: all cores)")
    parser.add_argument("--device", choices=["auto", "cpu", "gpu"], default="cpu")
    parser.add_argument("--bin", type=Path, default=BUILD_DIRECTORY, help="the directory of tenon and tenon-bench")
    parser.add_argument("--dir", type=Path, help="keep the generated files here, and use them again")
    parser.add_argument("--out", type=Path, help="save the results here as JSON, Markdown and SVG")
    arguments = parser.parse_args()
    if arguments.tpch and arguments.names:
        parser.error("--tpch takes no NAME")
    known = list(FEATURES if arguments.features else WORKLOADS)
    if not set(arguments.names) <= set(known):
        parser.error(f"the names are: {' '.join(known)}")
    arguments.names = arguments.names or known
    return arguments


def get_command_output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def describe_machine(arguments: argparse.Namespace) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = {p.name: p.version for p in importlib.metadata.distributions() if p.name in ("duckdb", "polars")}
    return {
        "processor": model[1] if model else platform.machine(),
        "cores": str(arguments.threads or len(os.sched_getaffinity(0))),
        "device": arguments.device,
        "tenon": get_command_output(arguments.bin / "tenon", "--version"),
        **versions,
    }


def run_cases(cases: Iterable[BenchmarkCase], repeat_count: int, failures: list[str]) -> list[CaseResult]:
    """Appends the name of each failed case to `failures`, and continues with the next."""
    results = []
    for case in cases:
        try:
            result = run_case(case, repeat_count)
        except RuntimeError as error:
            print(f"error: {error}", file=sys.stderr)
            failures.append(case.name)
            continue
        medians = (f"{program} {format_seconds(result, program)}" for program in result.timings)
        print(f"{result.name}:", *medians, format_ratio(result.ratio), sep="  ", file=sys.stderr)
        results.append(result)
    return results


def to_json(results: list[CaseResult]) -> list[dict[str, object]]:
    return [{**dataclasses.asdict(result), "ratio": result.ratio} for result in results]


def run_benchmarks(arguments: argparse.Namespace, directory: Path, failures: list[str]) -> dict[str, str]:
    """Returns the contents of each result file, by extension."""
    tenon = shlex.quote(str(arguments.bin.resolve() / "tenon"))
    options = f"--device {arguments.device}" + (f" --threads {arguments.threads}" if arguments.threads else "")

    bench = (arguments.bin / "tenon-bench", "--dir", directory, "--scale", arguments.scale, "--seed", arguments.seed)

    def make_case(name: str) -> BenchmarkCase:
        command = get_command_output(*bench, "--generate", name).removeprefix("tenon")
        return make_workload_case(name, directory, f"{tenon}{command} {options}", arguments.threads)

    def run_features(rows: int) -> list[CaseResult]:
        tables = directory / f"features-{rows}"
        write_tables(tables, rows)
        print(f"{rows:,} rows", file=sys.stderr)
        cases = (make_feature_case(name, tables, tenon, options, arguments.threads) for name in arguments.names)
        return run_cases(cases, arguments.repeat, failures)

    record: dict[str, object] = {"machine": describe_machine(arguments), "failed": failures}
    if arguments.features:
        by_size = {rows: run_features(rows) for rows in arguments.rows}
        record["features"] = {rows: to_json(results) for rows, results in by_size.items()}
        complete = {rows: [o for o in results if o.name not in failures] for rows, results in by_size.items()}
        files = {"md": format_feature_table(complete)}
    elif arguments.tpch:
        tables = directory / f"tpch-{arguments.scale}"
        generate_tables(tables, arguments.scale)
        results = run_cases([make_tpch_case(tables, tenon, options, arguments.threads)], arguments.repeat, failures)
        record |= {"scale": float(arguments.scale), "tpch": to_json(results)}
        files = {"md": "".join(map(format_tpch_table, results))}
    else:
        results = run_cases(map(make_case, arguments.names), arguments.repeat, failures)
        record |= {"scale": float(arguments.scale), "seed": int(arguments.seed), "workloads": to_json(results)}
        if not results:
            return {"md": ""}
        stages_path = directory / "stages.json"
        get_command_output(
            *bench, *options.split(), "--repeat", arguments.repeat, "--json", stages_path, *(o.name for o in results)
        )
        record["tenon-bench"] = standalone = json.loads(stages_path.read_text())["workloads"]
        files = {"md": format_workload_table(results, standalone), "svg": format_chart(results)}
    return {**files, "json": json.dumps(record, indent=2) + "\n"}


def main() -> None:
    arguments = parse_arguments()
    failures: list[str] = []
    with tempfile.TemporaryDirectory(prefix="tenon-benchmark-") as temp_directory:
        files = run_benchmarks(arguments, (arguments.dir or Path(temp_directory)).resolve(), failures)
    print(files["md"], end="")
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
        stem = "features" if arguments.features else "tpch" if arguments.tpch else "workloads"
        for extension, text in files.items():
            (arguments.out / f"{stem}.{extension}").write_text(text)
    if failures:
        sys.exit(f"error: failed: {' '.join(failures)}")


if __name__ == "__main__":
    main()
