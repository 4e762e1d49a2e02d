"""Random tables read back with the same cells from every format that Tenon writes, as a file and as parts."""

import csv
import random
from pathlib import Path

from command import CommandTest

PIECES = [
    "",
    "",
    " ",
    "\u3000",
    "a",
    "7",
    "007",
    "1.10",
    ",",
    ";",
    "|",
    '"',
    "'",
    "\\",
    "\\N",
    "=1",
    "東京",
    "{",
    "#",
    "--",
]
CONTROL_PIECES = ["\t", "\n", "\r\n", "\r", "_x000D_", "\x01"]
EXTENSIONS = {"csv": ".csv", "tsv": ".tsv", "jsonl": ".jsonl", "xlsx": ".xlsx", "parquet": ".parquet", "hadoop": None}


def make_table(source, pieces):
    def make_cell():
        return "".join(source.choices(pieces, k=source.choice([0, 1, 1, 2, 4])))

    width = source.randrange(1, 5)
    rows = [[make_cell() for _ in range(width)] for _ in range(source.choice([1, 3, 12, 150]))]
    rows.insert(source.randrange(len(rows) + 1), [""] * width)
    return [[f"name{n}" for n in range(width)], *rows]


class RoundTrip(CommandTest):
    def check_format(self, kind, table, name):
        with Path("in.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(table)
        write = [
            "union",
            "in.csv",
            "-d",
            ",",
            "--header",
            "yes",
            "--skip",
            "0",
            "--format",
            kind,
            "--types",
            "text",
            "--out-header",
            "yes",
        ]
        outputs = [[f"{name}/", "--parts", "2"]] + ([[name + EXTENSIONS[kind]]] if EXTENSIONS[kind] else [])
        for output in outputs:
            with self.subTest(output=output[0]):
                self.run_tenon(*(write[:-2] if kind == "jsonl" else write), "-o", *output)
                self.assertEqual(self.run_tenon("union", output[0], "--header", "yes"), table)

    def test_cells_and_row_count_survive(self):
        for seed in range(20):
            source = random.Random(seed)
            table = make_table(source, PIECES + CONTROL_PIECES)
            for kind in ("csv", "tsv", "jsonl", "xlsx", "parquet"):
                self.check_format(kind, table, f"{kind}-{seed}")
            # Hadoop's format cannot hold tabs, line ends or blank rows.
            plain = [[f"k{n}", *row] for n, row in enumerate(make_table(source, PIECES))]
            self.check_format("hadoop", plain, f"hadoop-{seed}")
