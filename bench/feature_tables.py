"""The tables that the feature suite reads, at any number of rows. DuckDB makes them from hashes of row numbers."""

import shutil
from pathlib import Path

import duckdb

MACROS = """
SET enable_progress_bar = false;
CREATE MACRO pick(i, salt, bound) AS (hash(i * 1000003 + salt) % bound)::BIGINT;
CREATE MACRO word(i, salt) AS 'w' || left(md5((i * 1000003 + salt)::VARCHAR), 3 + pick(i, salt, 9));
CREATE MACRO money(i, salt) AS (pick(i, salt, 100000) / 100)::DECIMAL(18, 2);
CREATE MACRO day_of(i) AS DATE '1990-01-01' + i::INTEGER;
"""


def make_queries(rows: int) -> dict[str, str]:
    """Each file's rows. Sales refer to ten times fewer people, of whom a twentieth are unknown."""
    people = max(rows // 10, 10)
    many, few = f"range({rows}) t(i)", f"range({people}) t(i)"
    wide_columns = ", ".join(f"pick(i, {column}, 10000) AS c{column}" for column in range(1, 200))
    return {
        "sales.csv": f"""SELECT i AS id, pick(i, 1, {people + people // 20}) AS person, pick(i, 2, 500) AS shop,
            day_of(pick(i, 3, 12000)) AS day, money(i, 4) AS amount, word(i, 5) AS note FROM {many}""",
        "people.csv": f"SELECT i AS person, word(i, 6) AS name, word(i % 99, 7) AS city FROM {few} ORDER BY hash(i)",
        "shops.csv": "SELECT i AS shop, word(i, 8) AS shop_name FROM range(500) t(i)",
        "sizes.csv": "SELECT 'size' || i AS size FROM range(3) t(i)",
        "visits.csv": f"SELECT pick(i, 9, {people}) AS person, word(i, 10) AS page FROM range({rows // 2}) t(i)",
        "prices.csv": f"SELECT i % 500 AS shop, day_of(i // 500 * 20) AS since, money(i, 11) AS price FROM {few}",
        "revised.csv": """SELECT * REPLACE (CASE WHEN id % 50 = 1 THEN 'revised' ELSE note END AS note)
            FROM read_csv('sales.csv', all_varchar = false, types = {'amount': 'VARCHAR'}) WHERE id % 50 != 2""",
        "wide.csv": f"SELECT pick(i, 1, {people}) AS person, {wide_columns} FROM range({max(rows // 25, 10)}) t(i)",
        "narrow.csv": f"SELECT pick(i, 12, {2 * people}) AS person FROM {many}",
        "sorted.csv": f"SELECT i // 10 AS person, word(i, 13) AS page FROM {many}",
        "equal.csv": f"SELECT 7 AS person, word(i, 13) AS page FROM {many}",
        "tags.csv": f"""SELECT 'Café-' || k AS tag, lpad(k::VARCHAR, 9, '0') AS padded, '７' || k AS wide,
            strftime(day_of(k % 20000), '%d.%m.%Y') AS dotted, nullif(k % 100, 0) AS part, money(i, 4) AS amount
            FROM (SELECT i, pick(i, 14, {people}) AS k FROM {many})""",
        "labels.csv": f"""SELECT 'CAFÉ-' || i AS upper, 'Cafe' || chr(769) || '-' || i AS decomposed, i AS number,
            '7' || i AS narrow, word(i, 15) AS label FROM {few}""",
        "invoices.csv": f"""SELECT i AS id, pick(i, 2, 500) AS shop,
            strftime(day_of(pick(i, 3, 12000)), '%m/%d/%Y') AS day,
            format(if(i % 9 = 0, '(${{:,.2f}})', '${{:,.2f}}'), pick(i, 18, 10000000) / 100) AS amount FROM {many}""",
        "days.csv": "SELECT day_of(i) AS day, word(i, 16) AS label FROM range(20000) t(i)",
        "parts.csv": "SELECT nullif(i, 0) AS part, word(i, 17) AS label FROM range(100) t(i)",
    }


def write_variants(directory: Path, database: duckdb.DuckDBPyConnection) -> None:
    """The same tables saved in other ways."""
    for name in ("sales.csv.gz", "sales.csv.zst", "sales.parquet"):
        database.execute(f"COPY (FROM read_csv('{directory}/sales.csv', all_varchar = true)) TO '{directory / name}'")
    (directory / "tags-latin1.csv").write_bytes(
        (directory / "tags.csv").read_text("utf-8").encode("latin-1", "replace")
    )
    header, *lines = (directory / "sales.csv").read_text().splitlines(keepends=True)
    ragged = (line.replace(",", ",,", 1) if number % 1000 == 999 else line for number, line in enumerate(lines))
    (directory / "ragged.csv").write_text(header + "".join(ragged))
    (directory / "split").mkdir()
    parts = min(2000, max(len(lines) // 100, 1))
    for part in range(parts):
        (directory / f"split/part-{part:05}.csv").write_text(header + "".join(lines[part::parts]))


def write_tables(directory: Path, rows: int) -> None:
    if (directory / ".complete").exists():
        return
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    with duckdb.connect(config={"file_search_path": str(directory)}) as database:
        database.execute(MACROS)
        for name, query in make_queries(rows).items():
            database.execute(f"COPY ({query}) TO '{directory / name}'")
        write_variants(directory, database)
    (directory / ".complete").touch()
