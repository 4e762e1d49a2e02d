#!/usr/bin/env python3
"""Benchmarks workbooks and Parquet against DuckDB and Polars, on the tables of the lookup workload.

Polars needs fastexcel and xlsxwriter for workbooks, and `floor` needs pyarrow.
DuckDB's Excel extension is a separate download, and is left out.
"""

import argparse
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import polars
from benchmark_case import BUILD_DIRECTORY, TENON, BenchmarkCase, Runner, make_baseline_command, make_duckdb_command
from compare import run_cases

SHEET_ROWS = 1_000_000
PARQUET = "'{}'"
KINDS = ("csv", "parquet")


def write_tables(directory: Path) -> None:
    """As other programs save them: with their types, and with shared strings."""
    subprocess.run(
        [BUILD_DIRECTORY / "tenon-bench", "--dir", directory.parent, "--generate", "lookup"],
        check=True,
        capture_output=True,
    )
    if (directory / "sheet.xlsx").exists():
        return
    duckdb.execute("SET enable_progress_bar = false")
    orders = f"FROM read_csv('{directory}/orders.csv', types = {{'amount': 'DECIMAL(9, 2)'}})"
    duckdb.execute(f"COPY ({orders}) TO '{directory}/orders.parquet'")
    duckdb.execute(f"COPY (FROM '{directory}/customers.csv') TO '{directory}/customers.parquet'")
    duckdb.execute(f"COPY ({orders} LIMIT {SHEET_ROWS}) TO '{directory}/sheet.csv'")
    polars.read_csv(directory / "sheet.csv", try_parse_dates=True).write_excel(directory / "sheet.xlsx")


def make_tenon_runner(arguments: str) -> Runner:
    return Runner(TENON, "", f"{BUILD_DIRECTORY / 'tenon'} {arguments} --device cpu")


def make_polars_runners(expression: str, output: str) -> list[Runner]:
    return [
        Runner("Polars", e, make_baseline_command("polars", e, expression, output)) for e in ("streaming", "in-memory")
    ]


def make_join_case(directory: Path, source: str, result: str) -> BenchmarkCase:
    left, right, output = f"orders.{source}", f"customers.{source}", f"out.{result}"
    runners = [make_tenon_runner(f"join --on customer_id {left} {right} -o {output}")]
    if source == "parquet":
        sql = f"COPY (FROM '{left}' a JOIN '{right}' b USING (customer_id)) TO '{output}'"
        runners.append(Runner("DuckDB", "", make_duckdb_command(sql, None)))
        runners += make_polars_runners(
            f"pl.scan_parquet('{left}').join(pl.scan_parquet('{right}'), on='customer_id')", output
        )
    return BenchmarkCase(f"{source}-to-{result}", directory, runners, output, PARQUET if result == "parquet" else None)


def make_cases(directory: Path) -> list[BenchmarkCase]:
    read = [
        make_tenon_runner("union sheet.xlsx -o out.csv"),
        make_polars_runners("pl.read_excel('sheet.xlsx').lazy()", "out.csv")[1],
    ]
    write = [
        make_tenon_runner("union sheet.csv -o out.xlsx"),
        make_polars_runners("pl.scan_csv('sheet.csv')", "out.xlsx")[1],
    ]
    numbers = "read_csv('{}', types = {{'amount': 'DECIMAL(9, 2)'}})"
    return [
        *(make_join_case(directory, source, result) for source in KINDS for result in KINDS),
        BenchmarkCase("xlsx-to-csv", directory, read, reader=numbers),
        BenchmarkCase("csv-to-xlsx", directory, write, "out.xlsx", compares_rows=False),
    ]


def measure_cpu_seconds(task: Callable[[], object]) -> float:
    """User and system time, of this process and those that it starts."""

    def get_used_seconds() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    before = get_used_seconds()
    task()
    return get_used_seconds() - before


def print_decode_comparison(directory: Path, repeat: int) -> None:
    """The CPU time of Tenon's jobs, beside that of Arrow when it only decodes their inputs."""
    import pyarrow.parquet as pq

    def run(source: str, result: str) -> None:
        subprocess.run(
            make_join_case(directory, source, result).runners[0].command + " --quiet",
            shell=True,
            cwd=directory,
            check=True,
        )

    def decode() -> None:
        for name in ("orders", "customers"):
            for _ in pq.ParquetFile(directory / f"{name}.parquet", pre_buffer=False).iter_batches(use_threads=False):
                pass

    tasks: dict[str, Callable[[], None]] = {f"{s}-to-{r}": partial(run, s, r) for s in KINDS for r in KINDS}
    tasks["Arrow decodes"] = decode
    cpu_seconds: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(repeat):
        for name, task in tasks.items():
            for output in directory.glob("out.*"):
                output.unlink()
            cpu_seconds[name].append(measure_cpu_seconds(task))
    for name, seconds in cpu_seconds.items():
        print(f"{name}:  {statistics.median(seconds):.2f} s of CPU time", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="for the generated files, which are used again")
    parser.add_argument("names", nargs="*", help="such as xlsx-to-csv, or floor (default: all)")
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    directory = arguments.directory.resolve() / "lookup"
    write_tables(directory)
    failures: list[str] = []
    run_cases((c for c in make_cases(directory) if c.name in (arguments.names or [c.name])), arguments.repeat, failures)
    if "floor" in (arguments.names or ["floor"]):
        print_decode_comparison(directory, arguments.repeat)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
