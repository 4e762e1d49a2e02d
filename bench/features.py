"""Every feature beyond the main workloads, as a Tenon command and as the SQL that gives the same rows."""

import re
from dataclasses import dataclass
from pathlib import Path

from benchmark_case import TENON, BenchmarkCase, Runner, make_duckdb_command

INTEGERS = ("id", "person", "shop", "number", "part")


@dataclass(frozen=True)
class Feature:
    """In the SQL, <name> stands for a file, read with its schema given and its integer keys as integers."""

    tenon: str
    sql: str | None = None  # None where DuckDB has nothing like it
    ordered_columns: str | None = None
    output: str = "out.csv"
    copy_options: str = ""
    reader: str | None = None
    stdin_command: str = ""  # a command whose output is piped in
    setup_sql: str = ""  # statements that DuckDB runs first
    writes_rows: bool = True


JOIN = "join --on person sales.csv people.csv"
JOINED = "FROM <sales> a JOIN <people> b USING (person)"
NUMBERED = "SELECT *, row_number() OVER () AS pos FROM <sales>"
AMOUNT = "amount::DECIMAL(18, 2)"
FORMATTED_AMOUNT = "replace(translate(amount, '$,)', ''), '(', '-')::DECIMAL(18, 2)"
HEADLESS = "read_csv('{}', all_varchar = true, header = false)"


def make_person_join(table: str, kind: str = "inner") -> Feature:
    sql = f"FROM <{table}> a {kind} JOIN <people> b USING (person)"
    return Feature(f"join --{kind} --on person {table}.csv people.csv", sql)


def make_relaxed_key_join(option: str, left: str, right: str, key_expression: str) -> Feature:
    condition = f"{key_expression.format(left)} = {key_expression.format(right)}"
    sql = f"SELECT a.*, b.label FROM <tags> a JOIN <labels> b ON {condition}"
    return Feature(f"join {option} --on {left}={right} tags.csv labels.csv --select 'tags.*,label'", sql)


def make_sales_input_feature(path: str, source: str, stdin_command: str = "") -> Feature:
    return Feature(JOIN.replace("sales.csv", path), JOINED.replace("<sales>", source), stdin_command=stdin_command)


def make_group_feature(options: str, aggregates: str, key: str = "person") -> Feature:
    rows = f"({NUMBERED})" if "pos" in aggregates else "<sales>"
    return Feature(f"group --on {key} {options} sales.csv", f"SELECT {key}, {aggregates} FROM {rows} GROUP BY ALL")


FEATURES = {
    # Shapes of table
    "plain": Feature(JOIN, JOINED),
    "200-columns": make_person_join("wide"),
    "one-column": make_person_join("narrow", "semi"),
    "sorted-keys": make_person_join("sorted"),
    "equal-keys": make_person_join("equal"),
    # Inputs
    "part-files": make_sales_input_feature("split", "<sales:'split/*.csv'>"),
    "gzip-in": make_sales_input_feature("sales.csv.gz", "<sales:'sales.csv.gz'>"),
    "zstd-in": make_sales_input_feature("sales.csv.zst", "<sales:'sales.csv.zst'>"),
    "parquet-in": make_sales_input_feature("sales.parquet", "'sales.parquet'"),
    "pipe-in": make_sales_input_feature("-", "<sales:'/dev/stdin'>", stdin_command="cat sales.csv"),
    "ragged": make_sales_input_feature(
        "ragged.csv --ragged skip --rejects side.csv", "<sales:'ragged.csv', store_rejects = true>"
    ),
    "encoding": Feature(
        "union --encoding latin1 tags-latin1.csv", "FROM <tags:'tags-latin1.csv', encoding = 'latin-1'>"
    ),
    "where": Feature(f"{JOIN} --where shop=7", f"{JOINED} WHERE shop = 7"),
    "null": Feature(f"{JOIN} --null 7", f"{JOINED} WHERE person != 7"),
    # Keys
    "ignore-case": make_relaxed_key_join("--ignore-case", "tag", "upper", "lower({})"),
    "accents": make_relaxed_key_join("", "tag", "decomposed", "nfc_normalize({})"),
    "ignore-width": make_relaxed_key_join("--ignore-width", "wide", "narrow", "replace({}, '７', '7')"),
    "numeric": make_relaxed_key_join("--numeric", "padded", "number", "{}::DECIMAL(18, 3)"),
    "dates": Feature(
        "join --on dotted=day --dates 1:dmy --dates 2:ymd tags.csv days.csv",
        "SELECT a.*, label FROM <tags> a JOIN <days> b ON strptime(dotted, '%d.%m.%Y')::DATE = day::DATE",
    ),
    "match-nulls": Feature(
        "join --on part --match-nulls tags.csv parts.csv",
        "SELECT a.*, label FROM <tags> a JOIN <parts> b ON a.part IS NOT DISTINCT FROM b.part",
    ),
    # Order
    "order-input": Feature(
        f"{JOIN} --order input",
        f"SELECT * EXCLUDE (pos) FROM ({NUMBERED}) a JOIN <people> b USING (person) ORDER BY pos",
        ordered_columns="*",
    ),
    "order-bytes": Feature(f"{JOIN} --order bytes", f"{JOINED} ORDER BY person::VARCHAR", ordered_columns="person"),
    "sort": Feature(f"{JOIN} --sort amount:desc", f"{JOINED} ORDER BY {AMOUNT} DESC", ordered_columns="amount"),
    "sort-limit": Feature(
        f"{JOIN} --sort amount:desc,id --limit 100",
        f"{JOINED} ORDER BY {AMOUNT} DESC, id LIMIT 100",
        ordered_columns="*",
    ),
    # Joins
    "chain": Feature(
        "join --on person=person --on shop=shop sales.csv people.csv shops.csv",
        f"SELECT * EXCLUDE (pos) FROM ({NUMBERED}) a JOIN <people> b USING (person) JOIN <shops> c USING (shop)"
        " ORDER BY pos",
        ordered_columns="*",
    ),
    "cross": Feature("join --cross sales.csv sizes.csv", "FROM <sales> a, <sizes> b"),
    "as-of": Feature(
        "join --on shop --asof day=since sales.csv prices.csv --select 'sales.*,price'",
        "SELECT a.*, price FROM <sales> a ASOF LEFT JOIN <prices> b ON a.shop = b.shop AND day::DATE >= since::DATE",
        setup_sql="SET asof_loop_join_threshold = 0;",  # it underestimates CSV files, and its loop join takes minutes
    ),
    "diff": Feature(
        "join --diff --on id sales.csv revised.csv --select id,note,_change",
        "SELECT id, coalesce(b.note, a.note), CASE WHEN b.id IS NULL THEN 'removed' WHEN a.id IS NULL THEN 'added'"
        " ELSE 'changed' END FROM <sales> a FULL JOIN <revised> b USING (id) WHERE a IS DISTINCT FROM b",
    ),
    "multiple-first": Feature(
        "join --on person --multiple first people.csv sales.csv --select 'people.*,note'",
        f"FROM <people> a JOIN (SELECT person, arg_min(note, pos) FROM ({NUMBERED}) GROUP BY ALL) b USING (person)",
    ),
    "multiple-pair": Feature(
        "join --on person --multiple pair sales.csv visits.csv",
        "SELECT * EXCLUDE (pos, nth) FROM"
        f" (SELECT *, row_number() OVER (PARTITION BY person ORDER BY pos) AS nth FROM ({NUMBERED})) a JOIN"
        " (SELECT person, page, row_number() OVER (PARTITION BY person ORDER BY pos) AS nth"
        " FROM (SELECT *, row_number() OVER () AS pos FROM <visits>)) b USING (person, nth)",
    ),
    "fill-indicator": Feature(
        f"{JOIN} --left --fill none --indicator",
        "SELECT a.*, coalesce(name, 'none'), coalesce(city, 'none'), if(name IS NULL, 'sales', 'sales+people')"
        " FROM <sales> a LEFT JOIN <people> b USING (person)",
    ),
    "validate": Feature(f"{JOIN} --validate m:1 --report side.json", JOINED),
    "unmatched": Feature(
        f"{JOIN} --unmatched 1:side.csv",
        JOINED,
        setup_sql="COPY (FROM <sales> a ANTI JOIN <people> b USING (person)) TO 'side.csv';",
    ),
    "dry-run": Feature(f"{JOIN} --dry-run", f"SELECT count(*) {JOINED}", writes_rows=False),
    "inspect": Feature("inspect sales.csv people.csv", writes_rows=False),
    # Aggregates and unions
    "sum-count": make_group_feature("--sum amount --count", f"sum({AMOUNT}), count(*)"),
    "mean": make_group_feature("--mean shop", "rtrim(rtrim(avg(shop)::DECIMAL(18, 6)::VARCHAR, '0'), '.')"),
    "min-max": make_group_feature("--min amount --max day", f"min({AMOUNT}), max(day)"),
    "first-last": make_group_feature("--first note --last note", "arg_min(note, pos), arg_max(note, pos)"),
    "list": make_group_feature("--list note", "string_agg(note, ';' ORDER BY pos)"),
    "count-distinct": make_group_feature("--count-distinct day", "count(DISTINCT day)", key="shop"),
    "distinct-groups": make_group_feature("--sum amount", f"sum({AMOUNT})", key="id"),
    "grand-total": Feature("group --sum amount sales.csv", f"SELECT sum({AMOUNT}) FROM <sales>"),
    "formatted-sum": Feature(
        "group --on shop --sum amount invoices.csv",
        f"SELECT shop, sum({FORMATTED_AMOUNT}) FROM <invoices> GROUP BY ALL",
    ),
    "formatted-sort": Feature(
        "union invoices.csv --sort amount,id",
        f"FROM <invoices> ORDER BY {FORMATTED_AMOUNT}, id",
        ordered_columns="*",
    ),
    "formatted-dates": Feature(
        "group --on shop --max day invoices.csv",
        "SELECT shop, strftime(max(strptime(day, '%m/%d/%Y')), '%m/%d/%Y') FROM <invoices> GROUP BY ALL",
    ),
    "union-by-name": Feature("union sales.csv visits.csv", "FROM <sales> UNION ALL BY NAME FROM <visits>"),
    "union-distinct": Feature("union --distinct sales.csv revised.csv", "FROM <sales> UNION FROM <revised>"),
    # Outputs
    "select": Feature(f"{JOIN} --select name,amount", f"SELECT name, amount {JOINED}"),
    "template": Feature(
        f"{JOIN} --template '{{name}} paid {{amount}}'",
        f"SELECT name || ' paid ' || amount {JOINED}",
        copy_options="(HEADER false)",
        reader=HEADLESS,
    ),
    "hadoop": Feature(
        f"{JOIN} --format hadoop", JOINED, copy_options="(HEADER false, DELIMITER '\t')", reader=HEADLESS
    ),
    "excel": Feature(f"{JOIN} --format excel", JOINED, copy_options="(NEW_LINE '\\r\\n')"),
    "tsv": Feature(JOIN, JOINED, output="out.tsv", reader="read_csv('{}', all_varchar = true)"),
    "jsonl": Feature(JOIN, f"SELECT COLUMNS(*)::VARCHAR {JOINED}", output="out.jsonl", reader="'{}'"),
    "parquet-out": Feature(JOIN, JOINED, output="out.parquet", reader="'{}'"),
    "gzip-out": Feature(JOIN, JOINED, output="out.csv.gz"),
    "zstd-out": Feature(JOIN, JOINED, output="out.csv.zst"),
    "parts-out": Feature(
        f"{JOIN} --parts 8 --out-header no",
        JOINED,
        output="out/",
        copy_options="(FORMAT csv, HEADER false, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part-{i}')",
        reader=HEADLESS.replace("{}", "{}/part-*"),
    ),
    "spilling": Feature(
        "join --on id sales.csv revised.csv --memory-limit 128M",
        "FROM <sales> a JOIN <revised> b USING (id)",
        setup_sql="SET memory_limit = '128MiB';",
    ),
}


def expand_table_placeholders(sql: str, directory: Path) -> str:
    """Replaces each <table> or <table:arguments> with a read_csv call that has an explicit schema."""

    def make_scan(match: re.Match[str]) -> str:
        with (directory / f"{match[1]}.csv").open() as table:
            names = table.readline().strip().split(",")
        columns = {name: "BIGINT" if name in INTEGERS else "VARCHAR" for name in names}
        source = match[2] or f"'{match[1]}.csv'"
        return f"read_csv({source}, header = true, auto_detect = false, columns = {columns})"

    return re.sub(r"<(\w+)(?::([^>]+))?>", make_scan, sql)


def make_feature_case(name: str, directory: Path, tenon: str, tenon_options: str, threads: int | None) -> BenchmarkCase:
    feature = FEATURES[name]
    stdin_command = f"{feature.stdin_command} | " if feature.stdin_command else ""
    options = f"{tenon_options} -o {feature.output}" if feature.writes_rows else ""
    runners = [Runner(TENON, "", f"{stdin_command}{tenon} {feature.tenon} {options}")]
    if feature.sql:
        copy = f"{feature.setup_sql} COPY ({feature.sql}) TO '{feature.output.rstrip('/')}' {feature.copy_options}"
        command = make_duckdb_command(expand_table_placeholders(copy, directory), threads)
        runners.append(Runner("DuckDB", "", stdin_command + command))
    return BenchmarkCase(
        name, directory, runners, feature.output, feature.reader, feature.ordered_columns, feature.writes_rows
    )
