"""Zip archives, Hadoop's deflate parts, and workbooks and Parquet files under other names."""

import gzip
import subprocess
import zipfile
import zlib
from pathlib import Path

from command import EDGE_CASE_ROWS, TENON, CommandTest, write_csv


def write_zip(members, method=zipfile.ZIP_DEFLATED, level=None, zip64=False):
    with zipfile.ZipFile("t.zip", "w", method, compresslevel=level) as archive:
        for name, data in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(data)


class Containers(CommandTest):
    def test_a_zip_of_one_file_is_that_file(self):
        rows = [["name"], *([f"Ann Lee{n}"] for n in range(40_000))]
        write_csv("t.csv", rows)
        members = {"export/t.csv": Path("t.csv").read_bytes(), "__MACOSX/export/._t.csv": b"\0"}
        for options in ({}, {"level": 0}, {"zip64": True}, {"method": 0}, {"method": zipfile.ZIP_BZIP2}):
            write_zip(members, **options)
            self.assertEqual(self.read_rows("t.zip", "--header", "yes"), rows, options)

    def test_other_archives_are_refused_by_name(self):
        write_zip({"a.csv": b"n\n1\n", "b.csv": b"n\n2\n"})
        self.assert_rejected('several files \\("a.csv", "b.csv"\\)', "t.zip")
        write_zip({"mimetype": b"", "content.xml": b""})
        self.assert_rejected("OpenDocument", "t.zip")
        write_zip({"a.csv": b"n\n12345\n"}, method=0)
        Path("t.zip").write_bytes(Path("t.zip").read_bytes().replace(b"12345", b"12346"))
        self.assert_rejected("zip data is corrupt", "t.zip")

    def test_a_deflate_part_is_a_zlib_stream(self):
        data = zlib.compress(b"id,n\n1,5\n") + zlib.compress(b"2,7\n")
        Path("part-0.deflate").write_bytes(data)
        self.assertEqual(self.read_rows("part-0.deflate"), [["id", "n"], ["1", "5"], ["2", "7"]])
        Path("part-0.deflate").write_bytes(data[:-2])
        self.assert_rejected("deflate data is truncated", "part-0.deflate")

    def test_workbooks_and_parquet_are_recognised_by_content(self):
        write_csv("t.csv", EDGE_CASE_ROWS)
        for kind in ("xlsx", "parquet"):
            self.run_tenon("union", "t.csv", "--format", kind, "-o", "t.xls")
            data = Path("t.xls").read_bytes()
            Path("t.gz").write_bytes(gzip.compress(data))
            write_zip({"data": data})
            for name in ("t.xls", "t.gz", "t.zip"):
                self.assertEqual(self.read_rows(name), EDGE_CASE_ROWS, (kind, name))
            piped = subprocess.run(
                [TENON, "union", "-", "-o", "piped.csv"], input=data, capture_output=True, check=False
            )
            self.assertEqual(piped.returncode, 0, piped.stderr)
            self.assertEqual(self.read_rows("piped.csv"), EDGE_CASE_ROWS)
