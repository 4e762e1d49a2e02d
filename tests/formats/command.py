"""Runs the command in a temporary directory."""

import csv
import io
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TENON = os.environ["TENON"]
HERE = Path(__file__).resolve().parent

EDGE_CASE_ROWS = [
    ["id", "a b", "note"],
    ["007", "=1+1", 'two\nlines, "quoted"'],
    ["1234567890123456789", " padded ", "<&>\r\n東京😀"],
    ["1.10", "", "TRUE"],
]


def write_csv(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, HERE)
        os.chdir(directory.name)

    def run_tenon(self, *arguments, status=0, program=TENON, env=None):
        """Returns the rows of the result, and stores the standard error in self.stderr."""
        process = subprocess.run([program, *arguments], capture_output=True, timeout=120, env=env, check=False)
        self.stderr = process.stderr.decode()
        self.assertEqual(process.returncode, status, self.stderr)
        return list(csv.reader(io.StringIO(process.stdout.decode(), newline="")))

    def read_rows(self, *arguments):
        """The rows of an input that must give no warning."""
        rows = self.run_tenon("union", *arguments)
        self.assertNotIn("warning:", self.stderr)
        return rows

    def assert_rejected(self, pattern, *arguments, status=1, **options):
        before = sorted(Path().iterdir())
        self.assertEqual(self.run_tenon("union", *arguments, status=status, **options), [])
        self.assertRegex(self.stderr, "error: .*" + pattern)
        self.assertEqual(sorted(Path().iterdir()), before)

    def assert_rejected_without_converters(self, pattern, *arguments):
        self.assert_rejected(pattern, *arguments, program=shutil.copy(TENON, "./tenon"), env={"PATH": "/nonexistent"})
