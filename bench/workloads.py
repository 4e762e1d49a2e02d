"""The workloads of tenon-bench, with the fastest known DuckDB and Polars queries."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path

from benchmark_case import TENON, BenchmarkCase, Runner, make_baseline_command, make_duckdb_command


@dataclass(frozen=True)
class Table:
    """A column marked # is always read as an integer, one marked ? in one of two settings, and the rest as text."""

    file: str
    columns: str
    delimiter: str = ","
    quoted: bool = False

    def format_schema(self, typed: bool, integer: str, text: str) -> str:
        marks = ("#", "?") if typed else ("#",)
        pairs = (f"'{name.strip('#?')}': {integer if name.endswith(marks) else text}" for name in self.columns.split())
        return "{" + ", ".join(pairs) + "}"

    def make_duckdb_scan(self, typed: bool) -> str:
        columns = self.format_schema(typed, "'INTEGER'", "'VARCHAR'")
        quote = '"' if self.quoted else ""
        dialect = f"delim = '{self.delimiter}', quote = '{quote}', escape = '{quote}'"
        return f"read_csv('{self.file}', header = true, auto_detect = false, {dialect}, columns = {columns})"

    def make_polars_scan(self, typed: bool) -> str:
        schema = self.format_schema(typed, "pl.Int32", "pl.String")
        quote = '"' if self.quoted else None
        return f"pl.scan_csv({self.file!r}, separator={self.delimiter!r}, quote_char={quote!r}, schema={schema})"


@dataclass(frozen=True)
class Workload:
    """In the queries, {0}, {1} and {2} stand for the tables."""

    tables: list[Table]
    sql: list[str]  # equivalent queries
    polars: str
    ordered_columns: str | None = None  # if None, the baselines may write rows in any order


WORKLOADS = {
    "lookup": Workload(
        [
            Table("orders.csv", "order_id? customer_id# day amount product"),
            Table("customers.csv", "customer_id# name city"),
        ],
        ["FROM {0} a JOIN {1} b USING (customer_id)"],
        "{0}.join({1}, on='customer_id')",
    ),
    "pairs": Workload(
        [Table("starts.csv", "session page"), Table("ends.csv", "session outcome")],
        ["FROM {0} a JOIN {1} b USING (session)"],
        "{0}.join({1}, on='session')",
    ),
    "totals": Workload(
        [Table(f"{subject}.csv", "exam name score#") for subject in ("chinese", "english", "math")],
        [
            "FROM (SELECT name, sum(score) AS chinese FROM {0} GROUP BY name) a"
            " FULL JOIN (SELECT name, sum(score) AS english FROM {1} GROUP BY name) b USING (name)"
            " FULL JOIN (SELECT name, sum(score) AS math FROM {2} GROUP BY name) c USING (name)",
            "SELECT name, sum(score) FILTER (i = 0), sum(score) FILTER (i = 1), sum(score) FILTER (i = 2)"
            " FROM (SELECT *, 0 AS i FROM {0} UNION ALL SELECT *, 1 FROM {1} UNION ALL SELECT *, 2 FROM {2})"
            " GROUP BY name",
        ],
        "{0}.group_by('name').agg(chinese=pl.sum('score'))"
        ".join({1}.group_by('name').agg(english=pl.sum('score')), on='name', how='full', coalesce=True)"
        ".join({2}.group_by('name').agg(math=pl.sum('score')), on='name', how='full', coalesce=True)",
    ),
    "skew": Workload(
        [Table("views.csv", "item# visitor day"), Table("offers.csv", "item# seller price")],
        ["FROM {0} a JOIN {1} b USING (item)"],
        "{0}.join({1}, on='item')",
    ),
    "quoted": Workload(
        [
            Table("shops.csv", "city shop address rent", ",", True),
            Table("audits.csv", "city shop remark fine", ";", True),
        ],
        ["FROM {0} a FULL JOIN {1} b USING (city, shop)"],
        "{0}.join({1}, on=['city', 'shop'], how='full', coalesce=True)",
    ),
    "urls": Workload(
        [Table("links.csv", "url found"), Table("crawled.csv", "url status")],
        ["FROM {0} a ANTI JOIN {1} b USING (url)"],
        "{0}.join({1}, on='url', how='anti')",
    ),
    "enrich": Workload(
        [Table("events.csv", "event_id? day region action amount"), Table("regions.csv", "region region_name country")],
        [
            "SELECT * EXCLUDE (row_index) FROM (SELECT *, row_number() OVER () AS row_index FROM {0}) a"
            " LEFT JOIN {1} b USING (region) ORDER BY row_index",
            "FROM {0} a LEFT JOIN {1} b USING (region) ORDER BY event_id::INTEGER",  # the ids happen to ascend
        ],
        "{0}.join({1}, on='region', how='left', maintain_order='left')",
        ordered_columns="*",
    ),
    "union": Workload(
        [Table("north.tsv", "code school pupils?", "\t"), Table("south.csv", "code school pupils?")],
        ["FROM (FROM {0} UNION ALL FROM {1}) ORDER BY code"],
        "pl.concat([{0}, {1}]).sort('code')",
        ordered_columns="code",
    ),
}


def make_baseline_runners(workload: Workload, typed: bool, threads: int | None) -> list[Runner]:
    schema = "integer columns" if typed else "text columns"
    runners = []
    for number, sql in enumerate(workload.sql, 1):
        query = sql.format(*(table.make_duckdb_scan(typed) for table in workload.tables))
        command = make_duckdb_command(f"COPY ({query}) TO 'out.csv'", threads)
        runners.append(Runner("DuckDB", f"query {number}, {schema}", command))
    if importlib.util.find_spec("polars"):
        query = workload.polars.format(*(table.make_polars_scan(typed) for table in workload.tables))
        limit = f"POLARS_MAX_THREADS={threads} " if threads else ""
        for engine in ("streaming", "in-memory"):
            runners.append(
                Runner(
                    "Polars", f"{engine}, {schema}", limit + make_baseline_command("polars", engine, query, "out.csv")
                )
            )
    return runners


def make_workload_case(name: str, directory: Path, tenon_command: str, threads: int | None) -> BenchmarkCase:
    workload = WORKLOADS[name]
    runners = [Runner(TENON, "", f"{tenon_command} -o out.csv"), *make_baseline_runners(workload, False, threads)]
    if any("?" in table.columns for table in workload.tables):
        runners += make_baseline_runners(workload, True, threads)
    return BenchmarkCase(name, directory / name, runners, ordered_columns=workload.ordered_columns)
