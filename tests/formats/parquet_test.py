"""Parquet files that pyarrow writes, and Tenon's as pyarrow reads them."""

import json
import os
import random
import struct
import uuid
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from command import EDGE_CASE_ROWS, TENON, CommandTest, write_csv


def read_parquet_rows(path):
    table = pq.ParquetFile(path).read()
    return [table.column_names, *(list(row.values()) for row in table.to_pylist())]


class Reading(CommandTest):
    def read_values(self, values, kind, **options):
        pq.write_table(pa.table({"x": pa.array(values, kind)}), "t.parquet", **options)
        return [row[0] for row in self.read_rows("t.parquet")[1:]]

    def test_integers_are_exact(self):
        signed = [0, -1, 99_999_999, 100_000_000, 10**16, -(2**63), 2**63 - 1]
        self.assertEqual(self.read_values(signed, pa.int64()), [str(n) for n in signed])
        self.assertEqual(self.read_values([2**64 - 1, None], pa.uint64()), [str(2**64 - 1), ""])
        self.assertEqual(self.read_values([2**32 - 1], pa.uint32()), ["4294967295"])
        self.assertEqual(self.read_values([True, None, False], pa.bool_()), ["true", "", "false"])

    def test_decimals_keep_their_scale(self):
        small = ["1.10", "-0.05", "0.00", "12345.00"]
        for as_integer in (False, True):
            cells = self.read_values(map(Decimal, small), pa.decimal128(9, 2), store_decimal_as_integer=as_integer)
            self.assertEqual(cells, small)
        wide = ["-" + "9" * 30 + "." + "1" * 30, "0." + "0" * 29 + "1", "0." + "0" * 5 + "7" * 25]
        self.assertEqual(self.read_values(map(Decimal, wide), pa.decimal256(60, 30)), wide)

    def test_reals_have_the_fewest_digits_that_give_them_back(self):
        reals = [0.1, -2.0, 1e-7, 0.1 + 0.2, 4.4e17, float("inf")]
        expected = ["0.1", "-2", "0.0000001", "0.30000000000000004", "4.4E+17", "inf"]
        self.assertEqual(self.read_values(reals, pa.float64()), expected)
        self.assertEqual(self.read_values([0.1], pa.float32()), ["0.1"])
        source = random.Random(7)
        reals = [round(source.uniform(-1, 1) * 10 ** source.randrange(12), source.randrange(9)) for _ in range(5000)]
        reals += [x for _ in range(5000) if (x := struct.unpack("d", source.randbytes(8))[0]) == x]
        self.assertEqual([Decimal(c) for c in self.read_values(reals, pa.float64())], [Decimal(repr(x)) for x in reals])

    def test_dates_and_times_are_iso_8601(self):
        days = [date(1, 1, 1), date(1969, 12, 31), date(2024, 2, 29), date(9999, 12, 31)]
        self.assertEqual(self.read_values(days, pa.date32()), [day.isoformat() for day in days])
        self.assertEqual(self.read_values([time(9, 5, 0, 250_000)], pa.time32("ms")), ["09:05:00.25"])
        self.assertEqual(self.read_values([-1], pa.timestamp("ns", "UTC")), ["1969-12-31T23:59:59.999999999Z"])
        for old_spark in (False, True):
            cells = self.read_values(
                [datetime(9999, 3, 14, 9, 30)], pa.timestamp("us"), use_deprecated_int96_timestamps=old_spark
            )
            self.assertEqual(cells, ["9999-03-14T09:30:00"])

    def test_durations_are_hours_minutes_and_seconds_in_every_unit(self):
        for power, unit in enumerate(("s", "ms", "us", "ns")):
            ticks = [129_600 * 1000**power, -61 * 1000**power, None]
            self.assertEqual(self.read_values(ticks, pa.duration(unit)), ["36:00:00", "-00:01:01", ""])

    def test_sparks_legacy_calendar_is_rebased(self):
        days = [-719_164, -171_596, -171_595, -141_428, -141_427]
        dates = ["0001-01-01", "1500-03-01", "1500-03-01", "1582-10-04", "1582-10-15"]
        stamps = pa.array([(day * 24 + 1) * 3_600_000_000 for day in days], pa.timestamp("us"))
        table = pa.table({"d": pa.array(days, pa.date32()), "t": stamps})
        for metadata in ({"org.apache.spark.legacyDateTime": ""}, {"org.apache.spark.version": "2.4.8"}):
            pq.write_table(table.replace_schema_metadata(metadata), "t.parquet")
            self.assertEqual(self.read_rows("t.parquet")[1:], [[day, day + "T01:00:00"] for day in dates])
        pq.write_table(table.replace_schema_metadata({"org.apache.spark.version": "3.5.1"}), "t.parquet")
        self.assertEqual(self.read_rows("t.parquet")[1][0], "0000-12-30")

    def test_nested_columns_are_json(self):
        source = random.Random(3)

        def draw(make):
            return source.choice([None, [], [make() for _ in range(source.randrange(1, 4))]])

        def draw_struct():
            inner = draw(lambda: draw(lambda: source.choice([None, 1, -2])))
            return source.choice([None, {"s": source.choice([None, "", 'a,"b"\n']), "l": inner, "b": True}])

        values = [draw(draw_struct) for _ in range(5000)]
        cells = self.read_values(values, None, data_page_size=500, row_group_size=3000)
        self.assertEqual([json.loads(cell or "null") for cell in cells], values)
        maps = self.read_values([[(1, date(2024, 2, 29)), (2, None)], []], pa.map_(pa.int32(), pa.date32()))
        self.assertEqual(maps, ['{"1":"2024-02-29","2":null}', "{}"])
        self.assertEqual(self.read_values([[0.5, float("nan")]], None), ['[0.5,"nan"]'])

    def test_pages_and_cells_must_fit_the_memory_limit(self):
        for size, cause in ((80 << 20, "the Parquet pages need"), (5 << 20, "the row is longer")):
            pq.write_table(pa.table({"x": ["x" * size]}), "t.parquet", compression="zstd")
            self.assert_rejected(cause, "t.parquet", "--memory-limit", "64M")
        lengths = [1] * 200_000 + [100_000] * 100
        pq.write_table(pa.table({"n": range(len(lengths)), "x": ["x" * n for n in lengths]}), "t.parquet")
        rows = self.read_rows("t.parquet", "--memory-limit", "64M")[1:]
        self.assertEqual([(int(n), len(x)) for n, x in rows], list(enumerate(lengths)))

    def test_text_is_never_taken_for_layout(self):
        texts = ["x", "", None, " ", "\u00a0", 'a,"b"\r\n', "sep=;", "Total"]
        self.assertEqual(self.read_values(texts, pa.string()), [text or "" for text in texts])
        self.assertEqual(self.read_rows("t.parquet", "--no-header", "--skip", "3", "-d", ";")[0], ["x"])
        self.assertEqual(self.read_values([b"old"], pa.binary()), ["old"])
        key = uuid.UUID(int=2**100 + 171)
        self.assertEqual(self.read_values([key.bytes], pa.uuid()), [str(key)])

    def test_text_of_every_length_is_quoted_when_it_must_be(self):
        texts = ["x" * before + odd for before in range(70) for odd in ("", ",", '"', "\n", "\r", "é")]
        for encoding in ("PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"):
            self.assertEqual(
                self.read_values(texts, pa.string(), use_dictionary=False, column_encoding=encoding), texts
            )

    def test_a_row_of_blanks_and_nulls_is_a_row(self):
        pq.write_table(pa.table({"a": [None, " ", "", "x"], "b": [None, None, "\t", None]}), "t.parquet")
        self.assertEqual(self.read_rows("t.parquet")[1:], [["", ""], [" ", ""], ["", "\t"], ["x", ""]])

    def test_row_groups_and_pages_keep_their_order(self):
        numbers = [None if n % 7 == 0 else n for n in range(50_000)]
        table = pa.table({"n": numbers, "s": [f"s{n}" for n in numbers]})
        expected = [["n", "s"], *([str(n or ""), f"s{n}"] for n in numbers)]
        for codec in ("snappy", "zstd", "gzip"):
            pq.write_table(table, "t.parquet", row_group_size=7000, data_page_size=999, compression=codec)
            self.assertEqual(self.read_rows("t.parquet"), expected)

    def test_a_directory_of_parts_is_one_table(self):
        parts = {"y=1/a": {"id": [1], "x": ["a"]}, "y=2/a": {"x": ["b"], "id": [2]}, "y=3/a": {"id": [], "x": []}}
        for name, columns in parts.items():
            Path(f"t/{name[:3]}").mkdir(parents=True)
            pq.write_table(pa.table(columns), f"t/{name}.snappy.parquet")
        Path("t/_SUCCESS").touch()
        self.assertEqual(self.read_rows("t"), [["id", "x", "y"], ["1", "a", "1"], ["2", "b", "2"]])
        Path("t/y=2/b.parquet").write_bytes(Path("t/y=1/a.snappy.parquet").read_bytes()[:-9])
        self.assert_rejected("t/y=2/b.parquet: the file is corrupt", "t")

    def test_a_job_reads_only_the_columns_that_it_names(self):
        orders = {"\ufeffId": [1, 2, 3], "Who": ["a", "b", "a"], "name": list("xyz"), "a.b": [5, 6, 7], "": [0, 8, 9]}
        people = {"name": ["Ann", "Cy"], "who": ["a", "c"], "since": [1, 2]}
        for stem, columns in (("orders", orders), ("people", people)):
            write_csv(f"{stem}.csv", [columns, *zip(*columns.values(), strict=True)])
            pq.write_table(pa.table(columns | {"junk": [b"\xff"] * len(columns["name"])}), f"{stem}.parquet")
        both = "orders.{0} people.{0}"
        for job in (
            "group orders.{0} --count",
            "group orders.{0} --on who --sum a.b --max c5 --where name!=z --sort 2",
            "group " + both + " --on who --count-distinct name",
            "union orders.{0} --select id,ORDERS.a.b --sort name",
            "union orders.{0} --distinct --template {{who}}",
            "join " + both + " --on who --full --select who,name_people,2.since --sort id",
            "join " + both + " --on who --asof id=since --select name",
            "join orders.csv people.{0} --on who --anti",
            "join orders.csv people.{0} --on who --select orders.*,since",
        ):
            self.assertEqual(*(self.run_tenon(*job.format(kind).split()) for kind in ("parquet", "csv")), job)
        for options in ("--select 1", "--select people.*", "--select id --unmatched 1:u.csv", "--select id --diff"):
            self.run_tenon("join", "--on", "who", *both.format("parquet").split(), *options.split(), status=1)
            self.assertIn('column "junk" holds bytes', self.stderr)

    def test_parts_with_their_columns_in_other_orders_give_the_named_ones(self):
        Path("t").mkdir()
        pq.write_table(pa.table({"k": ["a"], "x": [1], "y": [10]}), "t/1.parquet")
        pq.write_table(pa.table({"Y": [20], "K": ["a"], "X": [2]}), "t/2.parquet")
        for column, total in (("x", "3"), ("3", "30")):
            self.assertEqual(self.run_tenon("group", "t", "--on", "k", "--sum", column)[1], ["a", total])

    def test_what_is_not_a_table_of_text_is_refused_by_name(self):
        for values, cause in (([b"\xff"], "holds bytes"), ([{"odd": b"\xff"}], "holds bytes")):
            pq.write_table(pa.table({"id": [1], "odd": values}), "t.parquet")
            self.assert_rejected(f't.parquet: column "odd" {cause}', "t.parquet", "-o", "out.csv")
        self.assert_rejected_without_converters("t.parquet: .*install Apache Arrow", "t.parquet")


class Writing(CommandTest):
    def test_a_flipped_bit_in_a_page_is_an_error(self):
        write_csv("t.csv", [["id"], *([f"x{n * 7919 % 10007}"] for n in range(3000))])
        self.run_tenon("union", "t.csv", "-o", "t.parquet")
        data = bytearray(Path("t.parquet").read_bytes())
        data[len(data) // 2] ^= 1
        Path("t.parquet").write_bytes(data)
        self.assert_rejected("checksum", "t.parquet")

    def test_columns_are_strings_and_empty_cells_are_null(self):
        write_csv("t.csv", EDGE_CASE_ROWS)
        self.run_tenon("union", "t.csv", "-o", "t.parquet")
        self.assertEqual(read_parquet_rows("t.parquet"), [[cell or None for cell in row] for row in EDGE_CASE_ROWS])
        self.assertEqual(set(pq.read_schema("t.parquet").types), {pa.string()})
        self.assertEqual(self.read_rows("t.parquet"), EDGE_CASE_ROWS)

    def test_cells_keep_their_places_in_narrow_and_wide_tables(self):
        generator = random.Random(7)
        cells = ["", "", "7", "a,b", '"', "two\nlines", "x" * 17, "y" * 200]
        for width, count in ((2, 30_000), (700, 300), (5000, 40)):
            rows = [[f"c{n}" for n in range(width)]]
            rows += [[str(n), *generator.choices(cells, k=width - 1)] for n in range(count)]
            write_csv("t.csv", rows)
            self.run_tenon("union", "t.csv", "-o", "t.parquet")
            self.assertTrue(read_parquet_rows("t.parquet") == [[cell or None for cell in row] for row in rows])

    def write_column_chunks(self, **columns):
        """The first row group's column chunks by name, once the cells have been read back."""
        rows = [list(columns), *(list(row) for row in zip(*columns.values(), strict=True))]
        write_csv("t.csv", rows)
        self.run_tenon("union", "t.csv", "-o", "t.parquet")
        self.assertTrue(read_parquet_rows("t.parquet") == [[cell or None for cell in row] for row in rows])
        group = pq.ParquetFile("t.parquet").metadata.row_group(0)
        return {name: group.column(n) for n, name in enumerate(columns)}

    def test_values_that_repeat_are_stored_once(self):
        generator = random.Random(7)
        rows = range(40_000)
        alike = ["x" * before + odd for before in range(70) for odd in ("a", "b", ",", '"', '""', "\n")]
        chunks = self.write_column_chunks(
            one=["same" for _ in rows],
            none=["" for _ in rows],
            two=generator.choices(["yes", "no", ""], k=len(rows)),
            alike=generator.choices(alike, k=len(rows)),
            runs=[alike[n // 7 % len(alike)] if n % 5 else "" for n in rows],
            late=["" if n < 30_000 else "late" for n in rows],
        )
        for name, chunk in chunks.items():
            self.assertTrue(chunk.has_dictionary_page, name)
            self.assertLess(chunk.total_uncompressed_size, 2 * len(rows), name)

    def test_a_column_whose_values_stop_repeating_goes_on_in_plain_pages(self):
        generator = random.Random(7)
        rows = range(450_000)
        chunks = self.write_column_chunks(
            sudden=[str(n if n > 200_000 else n % 3) for n in rows],
            slow=[str(generator.randrange(n // 6 + 1)) for n in rows],
            never=[str(n) for n in rows],
        )
        self.assertEqual([chunk.has_dictionary_page for chunk in chunks.values()], [True, True, False])

    def test_plain_pages_are_compressed_whether_or_not_their_values_are_alike(self):
        generator = random.Random(7)
        rows = range(20_000)
        chunks = self.write_column_chunks(
            digits=[f"{generator.randrange(10**8):08}" for _ in rows],
            links=[f"https://example.org/catalogue/section/items?id={n}" for n in rows],
        )
        self.assertLess(chunks["digits"].total_compressed_size, 6 * len(rows))
        self.assertLess(chunks["links"].total_compressed_size, 6 * len(rows))

    def test_the_bytes_do_not_depend_on_threads_or_memory(self):
        write_csv("t.csv", [["id", "x"], *([n * 7919 % 400_000, "text " * (n % 40)] for n in range(400_000))])
        self.run_tenon("union", "--on", "id", "t.csv", "-o", "a.parquet")
        self.run_tenon("union", "--on", "id", "t.csv", "-o", "b.parquet", "--threads", "1", "--memory-limit", "64M")
        self.assertTrue(Path("a.parquet").read_bytes() == Path("b.parquet").read_bytes())
        self.assertGreater(pq.ParquetFile("a.parquet").num_row_groups, 1)
        rows = sorted((n * 7919 % 400_000, "text " * (n % 40) or None) for n in range(400_000))
        self.assertTrue(read_parquet_rows("a.parquet")[1:] == [[str(n), text] for n, text in rows])

    def test_parts_and_empty_results_are_whole_files(self):
        write_csv("t.csv", [[1, "a"], [2, "b"]])
        self.run_tenon("union", "t.csv", "--format", "parquet", "--parts", "3", "-o", "out/")
        parts = [read_parquet_rows(f"out/part-r-0000{n}.parquet") for n in range(3)]
        self.assertEqual([part[0] for part in parts], [["c1", "c2"]] * 3)
        self.assertEqual([row for part in parts for row in part[1:]], [["1", "a"], ["2", "b"]])

    def test_words_that_are_not_utf8_never_reach_the_file(self):
        latin = os.fsdecode(b"caf\xe9")
        for path in ("a.csv", latin + ".csv"):
            write_csv(path, [["k", "v"], ["1", "x"]])
        for option, text in (("--fill", latin), ("--select", latin + "=k"), ("--names", latin)):
            self.assert_rejected(
                f"the text of {option} is not UTF-8", "a.csv", option, text, "-o", "t.parquet", status=2
            )
        self.run_tenon("group", "a.csv", "--max", latin + "=v", status=2)
        self.assertIn("the text of --max is not UTF-8", self.stderr)
        self.run_tenon("join", "a.csv", latin + ".csv", "--on", "k", "-o", "t.parquet", "--quiet")
        self.assertEqual(pq.read_table("t.parquet").to_pylist(), [{"k": "1", "v": "x", "v_input2": "x"}])

    def test_a_low_limit_on_the_size_of_files_is_no_hindrance(self):
        rows = [["k", "v"]] + [[str(i % 7), "some text"] for i in range(50_000)]
        write_csv("a.csv", rows)
        limited = ("--fsize=1000000", TENON, "union")
        self.run_tenon(*limited, "a.csv", "-o", "t.parquet", program="prlimit")
        self.assertEqual(self.run_tenon(*limited, "t.parquet", program="prlimit"), rows)

    def test_a_failure_leaves_no_file(self):
        write_csv("t.csv", [["id", "id"], [1, 2]])
        self.assert_rejected('two columns are named "id"', "t.csv", "-o", "t.parquet", status=2)
        self.assert_rejected_without_converters("install Apache Arrow", "t.csv", "-o", "t.parquet")
