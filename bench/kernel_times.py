"""Sums the kernel times in the CSV that Nsight Compute prints for a one-thread run of Tenon.

kernel_times.py PROFILE.csv INPUT...
"""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

# With one thread, a chunk's kernels run in order, so these delimit its parsing and encoding.
FIRST_PARSE_KERNELS = ("ClassifyTiles", "ComputeStateMaps", "CountRows")
FIRST_KERNELS_AFTER_ENCODING = ("AssignPartitions", "FilterRows", "ParseValues")


def shorten_kernel_name(name: str) -> str:
    """Returns the step of one of Tenon's kernels, or the bare name of a library's."""
    unqualified = re.sub(r"(\w+|<unnamed>|\(anonymous namespace\))::", "", name)
    step = re.search(r"run_(?:each|staged)<?(\w+)", unqualified)
    library = re.search(r"\w+Kernel", name)
    return step[1] if step else library[0] if library else name


def read_launches(profile: Path) -> list[tuple[str, float]]:
    """Returns the name and the milliseconds of each launch, in order."""
    lines = [line for line in profile.read_text().splitlines() if line.startswith('"')]
    return [
        (shorten_kernel_name(row["Kernel Name"]), float(row["Metric Value"].replace(",", "")) / 1e6)
        for row in csv.DictReader(lines)
    ]


def main() -> None:
    launches = read_launches(Path(sys.argv[1]))
    if not launches:
        sys.exit(f"error: {sys.argv[1]} has no kernel launch")
    input_bytes = sum(Path(path).stat().st_size for path in sys.argv[2:])
    counts = Counter(name for name, _ in launches)
    totals = dict.fromkeys(counts, 0.0)
    parse_ms = 0.0
    is_parsing = False
    for name, milliseconds in launches:
        is_parsing = name in FIRST_PARSE_KERNELS or (is_parsing and name not in FIRST_KERNELS_AFTER_ENCODING)
        parse_ms += milliseconds if is_parsing else 0
        totals[name] += milliseconds
    print(
        f"{input_bytes / 1e6:.0f} MB: {sum(totals.values()):.2f} ms in {len(launches)} launches; "
        f"parse and encode {input_bytes / parse_ms / 1e6:.0f} GB/s"
    )
    for name in sorted(totals, key=totals.__getitem__, reverse=True)[:16]:
        print(f"  {name:36}{totals[name]:8.3f} ms {counts[name]:5} launches")


if __name__ == "__main__":
    main()
