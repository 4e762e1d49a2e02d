"""Jobs on two executor processes, against the same jobs on one machine. All share one running Spark."""

import gzip
import importlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from cluster import MASTER, SETTINGS, TENON, ClusterTest, read_counts, write_csv
from tenon_spark.spark import Session

# Hadoop's mount table is a file system that tenon cannot open by itself, and that needs no server.
HADOOP_ROOT = f"viewfs://lake/mount{Path(tempfile.gettempdir()).resolve()}"
MOUNT = {"spark.hadoop.fs.viewfs.mounttable.lake.link./mount": "file:///"}

JOIN = "join --on id orders.csv people.csv"


class JobsTest(ClusterTest):
    @classmethod
    def setUpClass(cls):
        cls.session = Session({"spark.master": MASTER, **SETTINGS, **MOUNT})
        cls.addClassCleanup(cls.session.close)

    def run_on_cluster(self, *options, size="128K", status=0):
        """Returns the coordinator's standard error."""
        shutil.rmtree(self.out, ignore_errors=True)
        stderr = self.directory / "stderr"
        coordinator = [TENON, "cluster", "lead", size, "run", self.directory / "job.json", *options]
        for option, path in (("-o", f"{self.out}/"), ("--report", self.directory / "many.json")):
            coordinator += [] if option in options else [option, path]
        actual_status = self.session.run(["sh", "-c", 'exec "$@" 2> "$0"', str(stderr), *map(str, coordinator)])
        self.session.end_job()
        self.assertEqual(actual_status, status, stderr.read_text())
        self.assertEqual(self.out.exists(), status == 0)
        return stderr.read_text()

    def assert_same_as_local(self, line, header=True, size="128K"):
        with self.subTest(line):
            self.save_job(line)
            self.run_on_cluster(size=size)
            self.assert_same_rows(header)
            self.assert_same_report()

    def assert_same_error(self, *options, status=1):
        stderr = self.run_on_cluster(*options, status=status)
        local = self.run_locally("run", self.directory / "job.json", *options)
        self.assertEqual((status, stderr), (local.returncode, local.stderr))
        self.assertFalse((self.directory / "many.json").exists())
        return stderr

    def test_file_with_multiline_fields_is_split_among_tasks(self):
        self.assert_same_as_local(f"{JOIN} --full --indicator", size="24K")
        self.assertGreater(len(self.read_parts()), 8)

    def test_chain_has_the_rows_and_counts_of_one_machine(self):
        write_csv(self.directory / "cities.csv", [["city", "zone"], *([f"city {i}", i % 2] for i in range(2, 9))])
        chain = "join --on id --on city orders.csv people.csv cities.csv"
        self.assert_same_as_local(chain, size="64K")
        self.assert_same_as_local(f"{chain} --full --indicator --fill none")

    def test_unmatched_rows_of_split_and_compressed_files_are_those_of_one_machine(self):
        (self.directory / "people").mkdir()
        shutil.copy(self.directory / "people.csv", self.directory / "people/a.csv")
        (self.directory / "people/b.csv.gz").write_bytes(gzip.compress((self.directory / "people.csv").read_bytes()))
        self.save_job("join --on id orders.csv people --unmatched 1:orders-only.csv --unmatched 2:people-only.tsv")
        paths = [self.directory / "orders-only.csv", self.directory / "people-only.tsv"]
        expected = [path.read_bytes() for path in paths]
        self.assertTrue(all(text.count(b"\n") > 100 for text in expected))
        for path in paths:
            path.unlink()
        self.run_on_cluster(size="48K")
        self.assertEqual([path.read_bytes() for path in paths], expected)
        self.assert_same_rows()
        self.assert_same_report()

    def test_skipped_lines_and_total_rows_are_found_in_plain_and_compressed_files(self):
        rows = "".join(f"{i % 7},3\n" for i in range(20000))
        text = f"Stock\n\nk,n\n{rows}Subtotal,60000\n{rows}Total,120000\nPage 1\n"
        (self.directory / "plain.csv").write_text(text)
        (self.directory / "packed.csv.gz").write_bytes(gzip.compress(text.replace("\n3,", "\n#\n3,").encode()))
        (self.directory / "drawn.txt").write_text("k | n\n--|--\n" + rows.replace(",", " | ") * 10 + "(200000 rows)\n")
        self.assert_same_as_local("group --on k,file --sum n plain.csv --skip-footer 1 --file-column file", size="16K")
        self.assert_same_as_local("group --on k --sum n packed.csv.gz --skip-footer 1 --comment #")
        self.assert_same_as_local("group --on k --sum n drawn.txt")
        (self.directory / "euro.csv.gz").write_bytes(gzip.compress(b"k;n\na;1.200\nb;9,50\nTotal;1.209,50\n"))
        self.assert_same_as_local("group --sum n euro.csv.gz")

    def test_field_spanning_several_splits(self):
        rows = "".join(f"{i},x\n" for i in range(9000))
        write_csv(self.directory / "long.csv", [["id", "text"], *([i, rows if i % 9 == 8 else "y"] for i in range(20))])
        self.assert_same_as_local("union long.csv", size="16K")

    def test_joins(self):
        self.assert_same_as_local(f"{JOIN} --anti --format jsonl", header=False)
        self.assert_same_as_local(f"{JOIN} --asof day")
        self.assert_same_as_local(f"{JOIN} --left --order input --fill NA")
        self.assert_same_as_local(f"{JOIN} --left --sort amount:desc --limit 2500 --select id,amount,name --fill NA")
        self.assert_same_as_local("join --on note=name orders.csv people.csv")

    def test_groups(self):
        self.assert_same_as_local(
            "group --on id --count --sum 1:amount --max day --list-distinct 2:city orders.csv people.csv"
        )
        self.assert_same_as_local("group --count --mean amount orders.csv")

    def test_unions(self):
        self.assert_same_as_local("union --indicator orders.csv people.csv")
        self.assert_same_as_local("union --distinct --select id,day orders.csv people.csv")

    def test_parts_option_sets_part_count(self):
        for line in (JOIN, "union orders.csv"):
            self.save_job(line)
            self.run_on_cluster("--parts", "3")
            self.assert_same_rows()
            self.assertEqual(len(self.read_parts()), 3)

    def test_hot_key_larger_than_task_memory_spills(self):
        rows = ([7 if i % 50 else i, f"{i:060}"] for i in range(700_000))
        write_csv(self.directory / "hot.csv", [["id", "text"], *rows])
        write_csv(self.directory / "few.csv", [["id", "side"], [7, "a"], [7, "b"], [100, "c"]])
        self.assert_same_as_local("join --left --on id hot.csv few.csv --memory-limit 64M", size="16M")
        report = json.loads((self.directory / "many.json").read_text())
        self.assertEqual(report["hot_keys"][0], {"key": "7", "rows_out": 1_372_000, "rows_in": [686_000, 2]})
        self.assertGreater(report["spilled_bytes"], 40e6)

    def test_low_cardinality_keys_are_aggregated_before_the_shuffle(self):
        write_csv(self.directory / "many.csv", [["id", "n"], *([f"{i % 300:030}", i] for i in range(140_000))])
        write_csv(self.directory / "few.csv", [["id", "n"], [f"{7:030}", 1], ["other", 2]])
        self.assert_same_as_local("group --on id --count --mean n --last n many.csv few.csv", size="2M")
        stages = json.loads((self.directory / "many.json").read_text())["stages"]
        self.assertLess(next(stage["rows"] for stage in stages if stage["name"] == "reduce"), 14_000)

    def write_events(self):
        for year in (2023, 2024):
            rows = [["id", "what"], *([i * 7 % 2100, f"{year}-{i}"] for i in range(9000)), [1, 2, 3]]
            write_csv(self.directory / f"events/year={year}/part-0.csv", rows)
        compressed = "what,id\n" + "".join(f"packed-{i},{i}\n" for i in range(3000))
        (self.directory / "events/year=2023/part-1.csv.gz").write_bytes(gzip.compress(compressed.encode()))
        (self.directory / "events/_SUCCESS").touch()

    def move_inputs_to_hadoop(self):
        """Returns the test's directory as Hadoop names it."""
        hadoop_directory = HADOOP_ROOT + str(self.directory).removeprefix(str(Path(tempfile.gettempdir()).resolve()))
        job = json.loads((self.directory / "job.json").read_text())
        for source in job["inputs"]:
            source["path"] = f"{hadoop_directory}/{source['path']}"
        (self.directory / "job.json").write_text(json.dumps(job))
        return hadoop_directory

    def test_parquet_and_a_workbook_through_hadoop(self):
        self.run_locally("union", "orders.csv", "--format", "parquet", "--parts", "3", "-o", "orders/")
        self.run_locally("union", "people.csv", "-o", "people.xlsx")
        self.save_job("join --on id orders people.xlsx")
        hadoop_directory = self.move_inputs_to_hadoop()
        self.run_on_cluster()
        self.assert_same_rows()
        (self.directory / "people.xlsx").write_bytes(b"PK")
        self.assertIn(f"{hadoop_directory}/people.xlsx: invalid workbook", self.run_on_cluster(status=1))

    def test_parquet_columns_are_pruned_and_keep_their_types(self):
        sys.path.append(str(Path(__file__).resolve().parents[2] / "build/arrow"))
        pa, pq = (importlib.import_module(name) for name in ("pyarrow", "pyarrow.parquet"))
        table = pa.table({"id": pa.array([1, 1, 2], pa.int16()), "note": ["", None, "x"], "bytes": [b"\xff"] * 3})
        pq.write_table(table, self.directory / "t.parquet")
        self.assert_same_as_local("union t.parquet --select id,note")  # reading the third column as text is an error
        self.run_on_cluster("--format", "parquet")
        self.assertEqual(pq.read_table(self.out), table.select(["id", "note"]))
        self.save_job("group t.parquet --on note --count --mean id")
        self.run_on_cluster("--format", "parquet")
        self.assertEqual(pq.read_table(self.out).schema.types, [pa.string(), pa.int64(), pa.decimal128(38, 18)])
        self.assertIn("--types auto", self.run_on_cluster("--format", "parquet", "--types", "auto", status=2))

    def test_directories_globs_and_rejects_through_hadoop(self):
        self.write_events()
        self.save_job("join --on id events peo*.csv --ragged skip --order input --rejects one-rejects.csv")
        hadoop_directory = self.move_inputs_to_hadoop()
        self.run_on_cluster(
            "-o",
            f"{hadoop_directory}/out/",
            "--report",
            f"{hadoop_directory}/many.json",
            "--rejects",
            f"{hadoop_directory}/rejects.csv",
        )
        self.assert_same_rows()
        many = json.dumps(read_counts(self.directory / "many.json")).replace(hadoop_directory, str(self.directory))
        self.assertEqual(json.loads(many), read_counts(self.directory / "one.json"))
        rejects = (self.directory / "rejects.csv").read_text()
        self.assertIn(f"{hadoop_directory}/events/year=2024/part-0.csv,9002,", rejects)
        self.assertEqual(
            rejects.replace(hadoop_directory, str(self.directory)), (self.directory / "one-rejects.csv").read_text()
        )
        self.assertIn("already exists", self.run_on_cluster("-o", f"{hadoop_directory}/events/", status=2))
        self.assertIn("inside the input", self.run_on_cluster("-o", f"{hadoop_directory}/events/new/", status=2))

    def test_row_error_reports_file_and_line(self):
        self.save_job(JOIN)
        orders = self.directory / "orders.csv"
        text = orders.read_bytes()
        line = text.count(b"\n") + 1
        orders.write_bytes(text + b"1,2,3,4,5,6\r\n" + text.partition(b"\n")[2] + b"1,2,3,4,5,6,7\r\n")
        self.assertIn(f"error: {orders}: line {line}: the row has 6 cells", self.assert_same_error())
        orders.write_bytes(text + b'1,2,3,4,"open\n' + b"1,2,3,4,5\n" * 40_000)
        self.assertIn(f"error: {orders}: line {line}: a quote opens here", self.assert_same_error())

    def test_checks_fail_as_on_one_machine(self):
        self.write_events()
        self.save_job("join --on id events people.csv --ragged skip")
        stderr = self.assert_same_error("--validate", "1:m", "--where", "year=2024", status=3)
        self.assertIn('year=2024/part-0.csv: the key "0" has 30 rows (line 2, line 302, ...)', stderr)
        self.assertIn("--fail-above-rows", self.assert_same_error("--fail-above-rows", "20000", status=3))

    def test_tsv_parts_have_their_extension(self):
        self.save_job("union people.csv")
        self.run_on_cluster("--format", "tsv")
        self.assertTrue(self.read_parts(".tsv")[0].startswith(b"id\tname\t"))

    def test_a_task_that_fails_every_attempt_fails_the_job(self):
        self.save_job(JOIN)
        stderr = self.run_on_cluster("--format", "hadoop", status=1)
        self.assertRegex(stderr, r"^error: part-r-\d+: .*holds a tab, the delimiter or a line end.*\n$")
