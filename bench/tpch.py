"""A three-way join of TPC-H tables: lineitem x orders x customer, with four columns selected."""

import shutil
import subprocess
import sys
from pathlib import Path

from benchmark_case import TENON, BenchmarkCase, Runner
from workloads import Table, Workload, make_baseline_runners

OUTPUT_COLUMNS = ["l_orderkey", "l_extendedprice", "o_orderdate", "c_name"]

CHAIN = Workload(
    [
        Table(
            "lineitem.csv",
            "l_orderkey# l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax l_returnflag"
            " l_linestatus l_shipdate l_commitdate l_receiptdate l_shipinstruct l_shipmode l_comment",
            quoted=True,
        ),
        Table(
            "orders.csv",
            "o_orderkey# o_custkey# o_orderstatus o_totalprice o_orderdate o_orderpriority o_clerk o_shippriority"
            " o_comment",
            quoted=True,
        ),
        Table(
            "customer.csv",
            "c_custkey# c_name c_address c_nationkey c_phone c_acctbal c_mktsegment c_comment",
            quoted=True,
        ),
    ],
    [
        f"SELECT {', '.join(OUTPUT_COLUMNS)} FROM {{0}} l JOIN {{1}} o ON l_orderkey = o_orderkey"
        " JOIN {2} c ON o_custkey = c_custkey",
        f"SELECT {', '.join(OUTPUT_COLUMNS)} FROM {{0}} l JOIN ({{1}} o JOIN {{2}} c ON o_custkey = c_custkey)"
        " ON l_orderkey = o_orderkey",
    ],
    "{0}.join({1}, left_on='l_orderkey', right_on='o_orderkey').join({2}, left_on='o_custkey', right_on='c_custkey')"
    f".select({OUTPUT_COLUMNS})",
)


def generate_tables(directory: Path, scale: str) -> None:
    """Runs tpchgen-cli, which keeps the files that already exist."""
    generator = shutil.which("tpchgen-cli", path=Path(sys.executable).parent) or "tpchgen-cli"
    tables = ",".join(Path(table.file).stem for table in CHAIN.tables)
    command = [generator, "csv", "--scale-factor", scale, "--tables", tables, "--output-dir", str(directory)]
    subprocess.run(command, stdout=sys.stderr, check=True)


def make_tpch_case(directory: Path, tenon: str, tenon_options: str, threads: int | None) -> BenchmarkCase:
    files = " ".join(table.file for table in CHAIN.tables)
    job = f"join --on l_orderkey=o_orderkey --on o_custkey=c_custkey {files} --select {','.join(OUTPUT_COLUMNS)}"
    tenon_runner = Runner(TENON, "", f"{tenon} {job} {tenon_options} -o out.csv")
    return BenchmarkCase("tpch-chain", directory, [tenon_runner, *make_baseline_runners(CHAIN, False, threads)])
