#!/usr/bin/env python3
"""Checks the guarantees that only large jobs exercise, and prints the measurements as Markdown.

At full size it needs 30 GB of disk and 12 GB of memory. scripts/test-scale installs, builds and runs it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmark_case import BUILD_DIRECTORY, make_duckdb_command
from report import format_markdown_table
from workloads import WORKLOADS

MIB = 1 << 20
MEMORY_ALLOWANCE_BYTES = 64_000_000  # bytes of resident memory above the limit
LOOKUP = "tenon join --on customer_id lookup/orders.csv lookup/customers.csv"
HOT = "--on k hot.csv hot.csv"
LONG_ROWS = "--on k long-rows.csv long-rows.csv --threads 16"

WORST_CASE_JOBS = {
    "plain join": LOOKUP,
    "one key larger than memory, both sides": f"tenon join {HOT} --multiple pair",
    "the same, every combination": f"tenon join {HOT} --limit 20000000",
    "the same, totalled": f"tenon group {HOT} --sum n --count-distinct n",
    "sorted input": "tenon join --on order_id lookup/orders.csv lookup/orders.csv",
    "pipe": f"cat lookup/orders.csv | {LOOKUP.replace('lookup/orders.csv', '-')}",
    "gzip": LOOKUP.replace("lookup/orders.csv", "orders.csv.gz"),
    "long keys with a shared prefix": "tenon join --anti --on url urls/links.csv urls/crawled.csv",
    "`--order input`": f"{LOOKUP} --order input",
    "`--sort`": f"{LOOKUP} --sort amount:desc",
    "`--unmatched`": f"{LOOKUP} --unmatched 1:side.csv",
    "chain": "tenon join --on customer_id=customer_id --on order_id=order_id"
    " lookup/orders.csv lookup/customers.csv lookup/orders.csv",
    "`group`, all keys distinct": "tenon group --on order_id --sum amount lookup/orders.csv",
    "`union --distinct`": "tenon union --distinct lookup/orders.csv lookup/orders.csv",
    "100,000 columns, both sides": "tenon join --on k wide.csv wide.csv",
    "the same, with `--sort`": "tenon join --on k wide.csv wide.csv --sort n7:desc",
    "keys of 3 MB": "tenon join --on k long-keys.csv long-keys.csv",
    "rows of 4 MB, 16 threads": f"tenon join {LONG_ROWS}",
    "the same, after short rows": f"tenon join {LONG_ROWS.replace('long-rows', 'late-rows')}",
    "`--list` of a group larger than memory": "tenon group --on k --list n hot.csv",
    "the same, `--order input`": "tenon group --on k --list n hot.csv --order input",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # of the largest process
    status: int
    stdout: str


@dataclass
class Checks:
    directory: Path
    scale: float
    failures: list[str]

    def expect(self, condition: bool, message: str) -> None:
        if not condition:
            self.failures.append(message)

    def try_run(self, command: str) -> Run:
        """GNU time measures, because a child of this process would start with Python's memory as its peak."""
        with tempfile.NamedTemporaryFile("r") as usage:
            shell = ["time", "-qf", "%e %M", "-o", usage.name, "bash", "-o", "pipefail", "-c", command]
            process = subprocess.run(shell, cwd=self.directory, stdout=subprocess.PIPE, text=True)
            seconds, kibibytes = usage.read().split()
        return Run(float(seconds), int(kibibytes) * 1024, process.returncode, process.stdout.strip())

    def run(self, command: str) -> Run:
        process = self.try_run(command)
        self.expect(process.status == 0, f"failed: {command}")
        return process

    def run_job(self, command: str, limit_mib: int | None) -> tuple[Run, str]:
        """Runs it file to file. Returns the checksums of what it wrote, too."""
        limit = f"--memory-limit {limit_mib}M" if limit_mib else ""
        process = self.run(f"{command} {limit} --device cpu --quiet --temp-dir . -o out.csv")
        if limit_mib:
            self.expect(
                process.peak_bytes <= limit_mib * MIB + MEMORY_ALLOWANCE_BYTES, f"too much memory: {command} {limit}"
            )
        return process, self.run("touch side.csv out.csv && cksum out.csv side.csv && rm out.csv side.csv").stdout

    def generate_workloads(self, scale: float, workloads: str, directory: str = ".") -> None:
        self.run(f"tenon-bench --generate --dir {directory} --scale {scale * self.scale} {workloads}")


def format_measurement(process: Run) -> list[str]:
    return (
        [f"{process.seconds:.1f} s", f"{process.peak_bytes / 1e6:,.0f} MB"] if process.status == 0 else ["failed", ""]
    )


def check_spilling(checks: Checks) -> str:
    """5 GB, of which one file is over 4 GiB, under 256M."""
    checks.generate_workloads(11, "lookup", "big")
    command = LOOKUP.replace("lookup/", "big/lookup/")
    unlimited, unlimited_checksums = checks.run_job(command, None)
    limited, limited_checksums = checks.run_job(command, 256)
    checks.expect(limited_checksums == unlimited_checksums, "a memory limit changes the bytes")
    checks.expect(limited.seconds <= 2 * unlimited.seconds, "spilling more than doubles the time")
    checks.run("tenon union --quiet big/lookup/orders.csv --memory-limit 256M | cmp - big/lookup/orders.csv")

    query = WORKLOADS["lookup"].sql[0].format(*(table.make_duckdb_scan(True) for table in WORKLOADS["lookup"].tables))
    sql = f"SET memory_limit = '256MiB'; SET temp_directory = 'spill'; COPY ({query}) TO '../../out.csv'"
    baseline = checks.try_run(f"cd big/lookup && {make_duckdb_command(sql, None)}")
    if baseline.status == 0:
        checks.expect(limited.seconds < baseline.seconds, "DuckDB is faster under the same limit")
        checks.expect(
            checks.run("wc -c < out.csv").stdout == unlimited_checksums.split()[1], "DuckDB writes another size"
        )
    checks.run("rm -rf out.csv big/lookup/spill")
    size = sum(path.stat().st_size for path in (checks.directory / "big/lookup").glob("*.csv"))
    return format_markdown_table(
        [
            [f"lookup, {size / 1e9:.1f} GB in", "time", "peak memory"],
            ["Tenon, no limit", *format_measurement(unlimited)],
            ["Tenon, 256M", *format_measurement(limited)],
            ["DuckDB, 256 MiB, any order", *format_measurement(baseline)],
        ]
    )


def write_large_rows(checks: Checks) -> None:
    """Tables near the limits of a row's size and columns, with keys out of order."""

    def write(name: str, header: str, rows: int, row: Callable[[int], str], first: str = "") -> None:
        with (checks.directory / name).open("w") as file:
            file.write(f"{header}\n{first}")
            file.writelines(f"{row(i * 37 % rows)}\n" for i in range(max(2, int(rows * checks.scale))))

    fields = [str(i) for i in range(1, 100_000)]
    write("wide.csv", "k,n" + ",n".join(fields), 150, lambda i: f"{i},{','.join(fields)}")
    write("long-keys.csv", "k,n", 50, lambda i: f"{'u' * 3_000_000}{i},{i}")
    for name, first in {"long-rows.csv": "", "late-rows.csv": "".join(f"s{i},x\n" for i in range(9000))}.items():
        write(name, "k,v", 50, lambda i: f"{i},{'x' * 4_190_000}", first)


def check_worst_cases(checks: Checks) -> str:
    """About 500 MB under the minimum memory limit, with inputs that mislead sampling or cannot be partitioned."""
    checks.generate_workloads(1, "lookup urls")
    checks.run(f"(echo k,n; seq -f 'hot,%.0f' {int(1e7 * checks.scale)}) > hot.csv")
    checks.run("tenon union --quiet lookup/orders.csv -o orders.csv.gz")
    write_large_rows(checks)
    rows = [["job", "no limit", "peak memory", "64M", "peak memory"]]
    for name, command in WORST_CASE_JOBS.items():
        unlimited, unlimited_checksums = checks.run_job(command, None)
        limited, limited_checksums = checks.run_job(command, 64)
        checks.expect(limited_checksums == unlimited_checksums, f"a memory limit changes the bytes: {command}")
        rows.append([name, *format_measurement(unlimited), *format_measurement(limited)])
    return format_markdown_table(rows)


def check_many_rows(checks: Checks) -> str:
    """More than 2^32 rows, all written."""
    side = int(65_537 * checks.scale)
    checks.run(f"(echo k,n; seq -f 'x,%.0f' {side}) > square.csv")
    process = checks.run("tenon join --quiet --on k square.csv square.csv --select k --memory-limit 64M | wc -l")
    checks.expect(process.stdout == str(side * side + 1), f"{process.stdout} lines instead of {side * side + 1}")
    checks.expect(process.peak_bytes <= 64 * MIB + MEMORY_ALLOWANCE_BYTES, "too much memory for many rows")
    return format_markdown_table(
        [["rows to a pipe", "time", "peak memory"], [f"{side * side:,}", *format_measurement(process)]]
    )


def check_full_disk(checks: Checks) -> str:
    """A real file system of 1 MiB, in a mount namespace of its own, as the output's and as the temporary directory."""
    checks.run("mkdir -p small && (echo k,n; seq -f '%.0f,7' 9000000) > filler.csv")
    rows = [["full disk", "message"]]
    for name, options in {"output": "-o small/old", "temp": "--memory-limit 64M --temp-dir small -o /dev/null"}.items():
        job = f"tenon union --quiet --on k filler.csv {options} 2>&1; echo $?"
        script = f"mount -t tmpfs -o size=1m none small && echo kept > small/old && {job}; ls -A small; cat small/old"
        message, *rest = checks.run(f"unshare -Urm sh -c '{script}'").stdout.split("\n")
        checks.expect(message.startswith("error:") and rest == ["1", "old", "kept"], f"full {name} disk: {rest}")
        rows.append([name, message])
    return format_markdown_table(rows)


CHECKS: dict[str, Callable[[Checks], str]] = {
    "spilling": check_spilling,
    "worst-cases": check_worst_cases,
    "many-rows": check_many_rows,
    "full-disk": check_full_disk,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(CHECKS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="below 1, to try the checks themselves")
    parser.add_argument("--bin", type=Path, default=BUILD_DIRECTORY, help="the directory of tenon and tenon-bench")
    parser.add_argument("--dir", type=Path, help="keep the generated files here, and use them again")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(CHECKS):
        parser.error(f"the names are: {' '.join(CHECKS)}")
    os.environ["PATH"] = f"{arguments.bin.resolve()}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(prefix="tenon-large-") as temp_directory:
        checks = Checks(arguments.dir or Path(temp_directory), arguments.scale, [])
        checks.directory.mkdir(parents=True, exist_ok=True)
        for name in arguments.names or CHECKS:
            print(CHECKS[name](checks), flush=True)
    if checks.failures:
        sys.exit("\n".join(f"error: {failure}" for failure in checks.failures))


if __name__ == "__main__":
    main()
