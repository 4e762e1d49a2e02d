"""What the Spark tests share: a cluster on loopback, seeded tables, and single-machine reference results."""

import csv
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

TENON = Path(os.environ["TENON"]).resolve()
MASTER = "local-cluster[2,1,1024]"
SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    # The tests are too short to benefit from the optimizing JIT compiler.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["PATH"] = f"{TENON.parent}{os.pathsep}{os.environ['PATH']}"

MACHINE_DEPENDENT_KEYS = ("device", "device_reason", "seconds", "spilled_bytes", "stages", "bytes_out")


def write_csv(path, rows, **dialect):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def write_tables(directory):
    """Some fields contain lines that look like rows, so that some row boundaries are guessed wrongly."""
    rng = random.Random(7)
    notes = ["plain", "東京", 'say "hi"', "a, b", "two\r\nlines", "".join(f"{i},1,2024-01-01,3\n" for i in range(9))]
    orders = [
        [
            i,
            rng.randrange(2400),
            f"2024-03-{rng.randrange(1, 29):02}",
            rng.randrange(500),
            rng.choice(notes),
        ]
        for i in range(4000)
    ]
    write_csv(directory / "orders.csv", [["order", "id", "day", "amount", "note"], *orders])
    people = [[rng.randrange(2000), f"name {i}", f"2024-03-{i % 28 + 1:02}", f"city {i % 7}"] for i in range(2500)]
    write_csv(directory / "people.csv", [["id", "name", "day", "city"], *people], delimiter=";", lineterminator="\n")


def read_counts(path):
    return {
        name: value for name, value in json.loads(Path(path).read_text()).items() if name not in MACHINE_DEPENDENT_KEYS
    }


class ClusterTest(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        temp_directory = tempfile.TemporaryDirectory()
        self.addCleanup(temp_directory.cleanup)
        self.directory = Path(temp_directory.name).resolve()
        self.out = self.directory / "out"
        write_tables(self.directory)

    def run_locally(self, *arguments):
        return subprocess.run([TENON, *arguments], cwd=self.directory, capture_output=True, text=True, check=False)

    def save_job(self, line):
        """Saves job.json, and leaves its result and report on one machine in one.csv and one.json."""
        process = self.run_locally(*line.split(), "-o", "one.csv", "--report", "one.json", "--save-job", "job.json")
        self.assertEqual(process.returncode, 0, process.stderr)
        process = self.run_locally("run", self.directory / "job.json")
        self.assertEqual(process.returncode, 0, process.stderr)

    def read_parts(self, extension=""):
        names = sorted(path.name for path in self.out.iterdir() if not path.name.endswith(".crc"))
        self.assertEqual(names, ["_SUCCESS", *(f"part-r-{i:05}{extension}" for i in range(len(names) - 1))])
        return [(self.out / name).read_bytes() for name in names[1:]]

    def assert_same_rows(self, header=True):
        expected = (self.directory / "one.csv").read_bytes()
        header_line = expected[: expected.index(b"\n") + 1] if header else b""
        parts = self.read_parts()
        self.assertEqual([part[: len(header_line)] for part in parts], [header_line] * len(parts))
        self.assertTrue(
            header_line + b"".join(part[len(header_line) :] for part in parts) == expected, "the rows differ"
        )

    def assert_same_report(self):
        self.assertEqual(read_counts(self.directory / "many.json"), read_counts(self.directory / "one.json"))
