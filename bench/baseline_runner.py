"""Runs one job with DuckDB or Polars, as a process of its own, and prints the seconds that the job alone took.

baseline_runner.py duckdb SQL
baseline_runner.py polars ENGINE EXPRESSION OUTPUT
"""

import sys
import time


def run_duckdb(sql: str) -> float:
    import duckdb

    start = time.perf_counter()
    duckdb.connect().execute(f"SET enable_progress_bar = false; {sql}")
    return time.perf_counter() - start


def run_polars(engine: str, expression: str, output: str) -> float:
    import polars

    start = time.perf_counter()
    query = eval(expression, {"pl": polars})
    kind = "excel" if output.endswith(".xlsx") else "parquet" if output.endswith(".parquet") else "csv"
    if engine == "streaming":
        getattr(query, f"sink_{kind}")(output, engine=engine)
    else:
        getattr(query.collect(engine=engine), f"write_{kind}")(output)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(run_duckdb(*sys.argv[2:]) if sys.argv[1] == "duckdb" else run_polars(*sys.argv[2:]))
