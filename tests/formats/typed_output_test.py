"""The column types of Tenon's workbooks and Parquet files, as pyarrow, DuckDB, openpyxl and LibreOffice read them."""

import csv
import importlib.util
import random
import shutil
import subprocess
import unittest
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from command import CommandTest, write_csv

ESCAPE_PREFIX = "\u3000\u00a0\u00a0\u3000\u00a0\u3000"

# Each column has a type in a workbook, and is displayed there as it is spelled here.
DISPLAYABLE_COLUMNS = {
    "integer": (["0", "-12", "999999999999999"], [0, -12, 999999999999999]),
    "decimal": (["1.10", "-0.005", "7"], [1.1, -0.005, 7]),
    "amount": (["$1,234.50", "($12.00)", "-$3.00"], [1234.5, -12, -3]),
    "percent": (["15%", "-2.5%", "100%"], [0.15, -0.025, 1]),
    "nulls": (["NA", "5", "\\N"], ["NA", 5, "\\N"]),
    "iso": (
        ["2024-02-29", "2024-03-01T09:30:00", "1999-12-31 23:59:59.250"],
        [datetime(2024, 2, 29), datetime(2024, 3, 1, 9, 30), datetime(1999, 12, 31, 23, 59, 59, 250_000)],
    ),
    "mdy": (
        ["05/01/2024", "1/2/2024 3:04 PM", "12/31/2023"],
        [datetime(2024, 5, 1), datetime(2024, 1, 2, 15, 4), datetime(2023, 12, 31)],
    ),
    "named": (
        ["5 Jan 2024", "March 3, 2021", "2024年2月1日"],
        [datetime(2024, 1, 5), datetime(2021, 3, 3), datetime(2024, 2, 1)],
    ),
}

# Each column must stay text, whether its type is inferred for a workbook or for Parquet.
TEXT_COLUMNS = {
    "zero": ["1", "2", "007"],
    "long": ["1", "2", "1234567890123456789"],
    "formula": ["1", "2", "=1+1"],
    "phone": ["+4712345678", "+4787654321", "+1"],
    "code": ["12E3", "1", "2"],
    "padded": ["1", " 2", "3"],
    "thousands": ["1.200", "5", "7"],
    "order": ["05/01/2024", "06/02/2024", "07/03/2024"],
    "version": ["1.2.10", "1.2.13", "1.3.14"],
    "currencies": ["$5", "€6", "$7"],
}


def write_columns(path, columns):
    write_csv(path, [list(columns), *zip(*columns.values(), strict=True)])


def read_sheet_columns(path):
    return {name: values for name, *values in zip(*openpyxl.load_workbook(path).active.values, strict=True)}


def write_workbook(path, rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)


def make_flat_table():
    columns = {
        "bool": pa.array([True, False, None, True]),
        "int8": pa.array([-128, 127, None, 0], pa.int8()),
        "uint16": pa.array([0, 65535, None, 1], pa.uint16()),
        "int32": pa.array([-(2**31), 2**31 - 1, None, 0], pa.int32()),
        "uint32": pa.array([0, 2**32 - 1, None, 1], pa.uint32()),
        "int64": pa.array([-(2**63), 2**63 - 1, None, 0]),
        "uint64": pa.array([0, 2**64 - 1, None, 1], pa.uint64()),
        "half": pa.array([0.5, -2.0, None, 65504.0], pa.float32()).cast(pa.float16()),
        "float": pa.array([0.1, float("-inf"), None, 3e38], pa.float32()),
        "double": pa.array([0.1 + 0.2, 5e-324, None, 4.4e17]),
        "money": pa.array([Decimal("1.10"), Decimal("-0.05"), None, Decimal("9999999.99")], pa.decimal128(9, 2)),
        "wide": pa.array([Decimal("-" + "9" * 30 + "." + "1" * 30), Decimal(1), None, 0], pa.decimal256(60, 30)),
        "date": pa.array([date(1, 1, 1), date(9999, 12, 31), None, date(1969, 12, 31)]),
        "far": pa.array([2**31 - 1, -(2**31) + 1, None, 0], pa.date32()),
        "time": pa.array([time(9, 5, 0, 250_000), time(0), None, time(23, 59, 59)], pa.time32("ms")),
        "local": pa.array([datetime(9999, 3, 14, 9, 30), datetime(1, 1, 1), None, 0], pa.timestamp("us")),
        "zoned": pa.array([-(2**63) + 1, 2**63 - 1, None, -1], pa.timestamp("ns", "Europe/Oslo")),
        "duration": pa.array([129_600, -61, None, 0], pa.duration("s")),
        "string": pa.array(["", "\\N", None, ESCAPE_PREFIX + "41"]),
        "digits": pa.array(["1", "2", None, "NA"]),
        "category": pa.array(["a", "", None, "a"]).dictionary_encode(),
        "bytes": pa.array([b"\xff\x00", b"", None, b"text"]),
        "fixed": pa.array([b"\xff\x00", b"ab", None, b"\x00\x00"], pa.binary(2)),
        "uuid": pa.array([uuid.UUID(int=2**100 + 171).bytes, bytes(16), None, b"\xff" * 16], pa.uuid()),
        "nothing": pa.nulls(4),
    }
    return pa.table(columns)


class ParquetTypes(CommandTest):
    def copy_table(self, table, *options, **write_options):
        pq.write_table(table, "in.parquet", **write_options)
        self.run_tenon("union", "in.parquet", *options, "-o", "out.parquet")
        return pq.read_table("out.parquet")

    def assert_copy_is_equal(self, table, **write_options):
        actual = self.copy_table(table, **write_options)
        expected = pq.read_table("in.parquet")
        self.assertEqual(actual.schema, expected.schema)
        for name in expected.column_names:
            self.assertTrue(actual[name].equals(expected[name]), f"{name}: {actual[name]}")

    def convert_columns(self, columns, *options):
        write_columns("t.csv", columns)
        self.run_tenon("union", "t.csv", "--header", "yes", *options, "-o", "t.parquet")
        return pq.read_table("t.parquet")

    def test_every_flat_type_and_value_is_kept(self):
        table = make_flat_table()
        self.assert_copy_is_equal(table)  # four rows are plain-encoded
        self.assert_copy_is_equal(pa.concat_tables([table] * 300).combine_chunks(), store_decimal_as_integer=True)

    def test_int96_timestamps_and_nan_are_kept(self):
        stamps = pa.array([datetime(1969, 12, 31, 23, 0, 0, 1), datetime(2024, 2, 29)], pa.timestamp("ns"))
        self.assert_copy_is_equal(pa.table({"t": stamps}), use_deprecated_int96_timestamps=True)
        self.assertEqual(str(self.copy_table(pa.table({"x": [float("nan"), None]}))["x"].to_pylist()), "[nan, None]")

    def test_nested_values_are_kept(self):
        generator = random.Random(3)

        def draw_list(make_element):
            return generator.choice([None, [], [make_element() for _ in range(generator.randrange(1, 4))]])

        def draw_struct():
            matrix = draw_list(lambda: draw_list(lambda: generator.choice([None, 1, -2])))
            text = generator.choice([None, "", "null", 'a,"b"\\\n\x01'])
            return generator.choice([None, {"s": text, "l": matrix, "b": generator.choice([None, True, False])}])

        structs = [draw_list(draw_struct) for _ in range(9000)]
        maps = [
            draw_list(lambda: (generator.randrange(9), generator.choice([None, date(2024, 2, 29)]))) for _ in structs
        ]
        table = pa.table({"structs": structs, "maps": pa.array(maps, pa.map_(pa.int32(), pa.date32()))})
        self.assert_copy_is_equal(table, row_group_size=4000)

    def test_an_outer_join_keeps_types_and_empty_strings_and_side_files_have_no_escapes(self):
        pq.write_table(pa.table({"id": pa.array([1, 2], pa.int16()), "a": ["", ""]}), "a.parquet")
        right_schema = pa.schema([pa.field("id", pa.int16()), pa.field("b", pa.float32(), nullable=False)])
        pq.write_table(pa.table({"id": [1, 3], "b": [0.5, 1.5]}, right_schema), "b.parquet")
        join = ["join", "a.parquet", "b.parquet", "--on", "id", "--full", "--sort", "id"]
        self.run_tenon(*join, "--unmatched", "1:a.csv", "--unmatched", "2:u.parquet", "-o", "t.parquet")
        table = pq.read_table("t.parquet")
        self.assertEqual(table.schema.types, [pa.int16(), pa.string(), pa.float32()])
        self.assertEqual(table.to_pydict(), {"id": [1, 2, 3], "a": ["", "", None], "b": [0.5, None, 1.5]})
        self.assertEqual(Path("a.csv").read_text(), "id,a\n2,\n")
        self.assertEqual(pq.read_schema("u.parquet").types, [pa.int16(), pa.float32()])
        for fill, expected in (("0", [0.5, 0, 1.5]), ("n.k.", ["0.5", "n.k.", "1.5"])):
            self.run_tenon(*join, "--fill", fill, "-o", "t.parquet")
            self.assertEqual(pq.read_table("t.parquet")["b"].to_pylist(), expected)

    def test_a_union_widens_types_that_differ(self):
        decimals = pa.array([Decimal("1.5")], pa.decimal128(5, 1))
        pq.write_table(pa.table({"n": pa.array([1], pa.int8()), "d": decimals, "s": [7]}), "a.parquet")
        pq.write_table(pa.table({"n": [2**62], "d": [2], "s": ["8"]}), "b.parquet")
        for inputs in (["a.parquet", "b.parquet"], ["[ab].parquet"]):
            self.run_tenon("union", *inputs, "-o", "t.parquet")
            table = pq.read_table("t.parquet")
            self.assertEqual(table.schema.types, [pa.int64(), pa.decimal128(18, 1), pa.string()])
            self.assertEqual(table.to_pydict(), {"n": [1, 2**62], "d": [Decimal("1.5"), 2], "s": ["7", "8"]})

    def test_aggregates_are_typed_and_text_columns_are_strings(self):
        write_columns(
            "t.csv", {"k": ["1", "1"], "n": ["99", "100"], "x": ["$1.50", "$1,000.25"], "d": ["12/31/2023"] * 2}
        )
        aggregates = ["--count", "--sum", "n,x", "--mean", "n", "--max", "x,d", "--first", "n"]
        self.run_tenon("group", "t.csv", "--on", "k", *aggregates, "-o", "t.parquet")
        expected = ["1", 2, 199, Decimal("1001.75"), Decimal("99.5"), Decimal("1000.25"), date(2023, 12, 31), "99"]
        actual = list(pq.read_table("t.parquet").to_pylist()[0].values())
        self.assertEqual([(type(value), value) for value in actual], [(type(value), value) for value in expected])

    def test_types_text_writes_only_strings(self):
        table = self.copy_table(pa.table({"n": [1], "d": [date(2024, 2, 29)]}), "--types", "text", "--type", "d=date")
        self.assertEqual(table.to_pydict(), {"n": ["1"], "d": [date(2024, 2, 29)]})

    def test_types_auto_takes_a_type_only_if_it_holds_every_value(self):
        typed = {
            "integer": (["1", "NA", "-999999999999999999"], [1, None, -999999999999999999]),
            "decimal": (["1.200,5", "9,25", ""], [Decimal("1200.5"), Decimal("9.25"), None]),
            "flag": (["true", "false", ""], [True, False, None]),
            "date": (["05/01/2024", "", "31/01/2024"], [date(2024, 1, 5), None, date(2024, 1, 31)]),
            "instant": (
                ["2024-01-01T00:30:00.5+01:00", "", ""],
                [datetime(2023, 12, 31, 23, 30, 0, 500_000, UTC), None, None],
            ),
        }
        columns = TEXT_COLUMNS | {name: texts for name, (texts, _) in typed.items()}
        expected = TEXT_COLUMNS | {name: values for name, (_, values) in typed.items()}
        self.assertEqual(self.convert_columns(columns, "--types", "auto").to_pydict(), expected)
        self.assertEqual(set(self.convert_columns(columns).schema.types), {pa.string()})

    def test_the_last_row_decides_the_type_of_every_part_under_any_memory_limit(self):
        row_count = 300_000
        padding = "x" * 60  # takes the rows past the spool's share of the limit
        rows = [[n, n, "01/02/2024", padding] for n in range(row_count)]
        write_csv("t.csv", [["number", "text", "day", "padding"], *rows, ["0.5", "x", "01/13/2024", padding]])
        for directory, options in (("a/", []), ("b/", ["--memory-limit", "64M", "--threads", "1"])):
            self.run_tenon(
                "union", "t.csv", "--types", "auto", "--format", "parquet", "--parts", "2", *options, "-o", directory
            )
        for name in ("part-r-00000.parquet", "part-r-00001.parquet"):
            self.assertTrue(Path("a", name).read_bytes() == Path("b", name).read_bytes())
            self.assertEqual(pq.read_schema(f"a/{name}").types[:3], [pa.decimal128(18, 1), pa.string(), pa.date32()])
        table = pq.read_table("a")
        self.assertEqual(sum(table["number"].to_pylist()), sum(range(row_count)) + Decimal("0.5"))
        self.assertEqual(table["day"][0].as_py(), date(2024, 1, 2))

    def test_a_requested_type_converts_any_spelling(self):
        columns = {
            "amount": ["$1,234.50", "(2)", "1e3"],
            "day": ["05/01/2024", " 2024-02-29", "N/A"],
            "n": ["1", "2", "3"],
        }
        table = self.convert_columns(columns, "--type", "amount=number", "--type", "2=date", "--dates", "dmy")
        expected = [[Decimal("1234.5"), -2, 1000], [date(2024, 1, 5), date(2024, 2, 29), None], ["1", "2", "3"]]
        self.assertEqual(list(table.to_pydict().values()), expected)

    def test_a_request_that_cannot_be_met_leaves_no_file(self):
        write_columns("t.csv", TEXT_COLUMNS)
        for request, cause, status in (
            ("formula=number", 'has the value "=1\\+1"', 1),
            ("zero=number", 'has the value "007"', 1),
            ("thousands=number", '"1.200"; give --thousands', 1),
            ("order=date", '"05/01/2024"; give --dates', 1),
            ("other=text", 'the column "other"', 2),
        ):
            self.assert_rejected(cause, "t.csv", "--header", "yes", "--type", request, "-o", "t.parquet", status=status)
        self.assert_rejected("only to a workbook or Parquet", "t.csv", "--type", "zero=text", "-o", "out.csv", status=2)

    def test_workbook_and_json_columns_keep_their_types(self):
        header = ["integer", "real", "text", "day", "stamp", "flag", "clock", "elapsed"]
        row = [1, 0.1, "12", date(2024, 2, 29), datetime(2024, 3, 1, 9, 30), True, time(9, 5), timedelta(hours=36)]
        write_workbook("t.xlsx", [header, row, row])
        self.run_tenon("union", "t.xlsx", "-o", "t.parquet")
        actual = list(pq.read_table("t.parquet").to_pylist()[1].values())
        self.assertEqual([(type(value), value) for value in actual], [(type(value), value) for value in row])
        Path("t.jsonl").write_text('{"n":1,"x":0.5,"s":"2","b":true,"id":12345678901234567890}\n{"n":null,"x":1e30}\n')
        self.run_tenon("union", "t.jsonl", "-o", "t.parquet")
        expected_types = [pa.int64(), pa.float64(), pa.string(), pa.bool_(), pa.string()]
        self.assertEqual(pq.read_schema("t.parquet").types, expected_types)

    @unittest.skipUnless(importlib.util.find_spec("duckdb"), "DuckDB is not installed")
    def test_duckdb_reads_back_its_own_types_and_compares_totals_as_numbers(self):
        import duckdb  # noqa: PLC0415

        duckdb.sql("""COPY (SELECT n::TINYINT a, n::UBIGINT b, (n / 8)::DECIMAL(4, 3) c, (n / 3)::DECIMAL(30, 9) d,
            n / 7 e, DATE '2024-02-29' + n::INT f, TIMESTAMPTZ '2024-02-29 09:30:00.000001+02' g, TIME '09:05:00' h,
            INTERVAL 2 DAY i, ['', NULL, 'x'] j, {'k': n, 'l': [n % 2 = 0]} k, MAP {'': n} l, '\\xFF'::BLOB m,
            '{"a": 1}'::JSON o, ['', '\\N', NULL][n % 3 + 1] p FROM range(50) t(n)) TO 'in.parquet'""")
        self.run_tenon("union", "in.parquet", "-o", "out.parquet")
        for query in ("DESCRIBE FROM '{}'", "SELECT COLUMNS(*)::VARCHAR FROM '{}'"):
            self.assertEqual(*(duckdb.sql(query.format(path)).fetchall() for path in ("out.parquet", "in.parquet")))
        write_columns("t.csv", {"k": ["a", "b"], "n": ["99", "100"]})
        self.run_tenon("group", "t.csv", "--on", "k", "--sum", "total=n", "-o", "t.parquet")
        self.assertEqual(duckdb.sql("SELECT max(total) FROM 't.parquet'").fetchall(), [(100,)])


class WorkbookTypes(CommandTest):
    def write_inferred_workbook(self, *options):
        write_columns("t.csv", TEXT_COLUMNS | {name: texts for name, (texts, _) in DISPLAYABLE_COLUMNS.items()})
        self.run_tenon("union", "t.csv", "--header", "yes", *options, "-o", "t.xlsx")

    def test_a_text_column_is_typed_only_if_every_value_is_displayed_unchanged(self):
        self.write_inferred_workbook()
        expected = TEXT_COLUMNS | {name: values for name, (_, values) in DISPLAYABLE_COLUMNS.items()}
        self.assertEqual(read_sheet_columns("t.xlsx"), expected)
        sheet = openpyxl.load_workbook("t.xlsx").active
        self.assertEqual((sheet["C4"].data_type, sheet["L2"].number_format), ("s", "0.00"))

    def test_types_text_and_type_requests_override_the_inference(self):
        self.write_inferred_workbook("--types", "text", "--type", "zero=number", "--type", "long=number")
        columns = read_sheet_columns("t.xlsx")
        self.assertEqual((columns["zero"], columns["long"]), ([1, 2, "007"], [1, 2, "1234567890123456789"]))
        self.assertEqual(columns["decimal"], DISPLAYABLE_COLUMNS["decimal"][0])

    def test_typed_sources_keep_their_types(self):
        rows = [
            ["number", "text", "day", "flag", "clock", "mixed"],
            [0.1 + 0.2, "12", datetime(2024, 3, 1, 9, 30), True, time(9, 5), 5],
            [1e20, "13", datetime(2024, 2, 29), False, timedelta(hours=36), "007"],
        ]
        write_workbook("in.xlsx", rows)
        self.run_tenon("union", "in.xlsx", "-o", "t.xlsx")
        self.assertEqual(read_sheet_columns("t.xlsx"), read_sheet_columns("in.xlsx"))
        columns = {
            "id": [1, 2**62],
            "text": ["1", "2"],
            "real": [1.234, float("nan")],
            "day": [date(1800, 1, 1), date(2024, 2, 29)],
        }
        pq.write_table(pa.table(columns), "in.parquet")
        self.run_tenon("union", "in.parquet", "-o", "t.xlsx")
        expected = [["1", str(2**62)], ["1", "2"], [1.234, "nan"], ["1800-01-01", datetime(2024, 2, 29)]]
        self.assertEqual(list(read_sheet_columns("t.xlsx").values()), expected)

    def test_aggregates_are_numbers_even_where_text_would_be_ambiguous(self):
        write_columns("t.csv", {"k": ["a", "a", "b"], "x": ["0.600", "0.600", "7"]})
        self.run_tenon("group", "t.csv", "--on", "k", "--count", "--sum", "x", "-o", "t.xlsx")
        self.assertEqual(list(read_sheet_columns("t.xlsx").values()), [["a", "b"], [2, 1], [1.2, 7]])

    def test_widths_fit_the_last_row_and_the_filter_covers_all_rows(self):
        write_csv(
            "t.csv",
            [["n", "a long column name", "東京"], *([n, 1, "x"] for n in range(20_000)), ["y" * 30, 1, "東京" * 5]],
        )
        self.run_tenon("union", "t.csv", "-o", "t.xlsx")
        sheet = openpyxl.load_workbook("t.xlsx").active
        self.assertEqual([sheet.column_dimensions[letter].width for letter in "ABC"], [32, 22, 22])
        self.assertEqual(sheet.auto_filter.ref, "A1:C20002")

    @unittest.skipUnless(shutil.which("soffice"), "LibreOffice is not installed")
    def test_libreoffice_shows_the_text_of_the_csv(self):
        self.write_inferred_workbook()
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        convert = ["--headless", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "displayed"]
        subprocess.run(["soffice", profile, *convert, "t.xlsx"], check=True, capture_output=True, timeout=300)
        paths = (Path("displayed/t.csv"), Path("t.csv"))
        self.assertEqual(*(list(csv.reader(path.read_text(encoding="utf-8").splitlines())) for path in paths))
