"""Formats benchmark results as Markdown tables and as an SVG chart."""

import statistics

from benchmark_case import TENON, CaseResult

COLORS = {TENON: "#0b6e4f", "DuckDB": "#d9a400", "Polars": "#5b7fb5"}


def format_markdown_table(rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(rows[0]) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], rule, *rows[1:]])


def format_seconds(result: CaseResult, program: str) -> str:
    timing = result.timings.get(program)
    return "" if timing is None else f"{timing.median:.{3 if timing.median < 1 else 2}f} s"


def format_ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.1f}x"


def format_workload_table(results: list[CaseResult], standalone: dict[str, dict[str, float]]) -> str:
    """`standalone` has tenon-bench's measurements for each workload."""
    programs = list(results[0].timings)
    ratios = ["faster baseline / Tenon", "without Python's start"]
    rows = [["workload", "rows out", *programs, *ratios, "Tenon / plain copy", "Tenon's peak memory"]]
    for result in results:
        measurement = standalone[result.name]
        copy_ratio = result.timings[TENON].median / measurement["copy_seconds"]
        rows.append(
            [result.name, f"{result.rows_out:,}", *(format_seconds(result, program) for program in programs)]
            + [
                *map(format_ratio, (result.ratio, result.job_ratio, copy_ratio)),
                f"{measurement['peak_memory_bytes'] / 1e6:,.0f} MB",
            ]
        )
    process_mean = statistics.geometric_mean(result.ratio for result in results if result.ratio)
    job_mean = statistics.geometric_mean(result.job_ratio for result in results if result.job_ratio)
    return format_markdown_table(
        [
            *rows,
            ["geometric mean", *[""] * (len(programs) + 1), format_ratio(process_mean), format_ratio(job_mean), "", ""],
        ]
    )


def format_tpch_table(result: CaseResult) -> str:
    """Tenon's time is that of its process. A baseline's time excludes Python startup and imports."""
    medians = (statistics.median(timing.job_seconds or timing.seconds) for timing in result.timings.values())
    header = ["query", "rows out", *result.timings, "faster baseline / Tenon"]
    row = [result.name, f"{result.rows_out:,}", *(f"{median:.3f} s" for median in medians)]
    return format_markdown_table([header, [*row, format_ratio(result.job_ratio)]])


def format_feature_table(by_size: dict[int, list[CaseResult]]) -> str:
    """Ratios for every size; times, and their growth from the size before, for the largest."""
    sizes = sorted(by_size)
    header = ["feature", TENON, "DuckDB", *(f"DuckDB / Tenon, {size:,} rows" for size in sizes)]
    rows = [header + ([f"growth from {sizes[-2]:,} rows"] if len(sizes) > 1 else [])]
    for results in zip(*(by_size[size] for size in sizes), strict=True):
        largest = results[-1]
        growth = [
            format_ratio(largest.timings[TENON].median / before.timings[TENON].median) for before in results[-2:-1]
        ]
        ratios = [format_ratio(result.ratio) for result in results]
        rows.append([largest.name, format_seconds(largest, TENON), format_seconds(largest, "DuckDB"), *ratios, *growth])
    return format_markdown_table(rows)


def format_chart(results: list[CaseResult]) -> str:
    """A bar per program and workload, on one scale."""
    width, left, bar_height = 760, 90, 16
    scale = (width - left - 170) / max(timing.median for result in results for timing in result.timings.values())
    shapes = ['<text x="12" y="24" font-weight="bold">Seconds, CSV file to CSV file (shorter is faster)</text>']
    y = 40
    for result in results:
        shapes.append(f'<text x="{left - 10}" y="{y + 12}" text-anchor="end" font-weight="bold">{result.name}</text>')
        for program, timing in result.timings.items():
            length = timing.median * scale
            label = f"{program} {format_seconds(result, program)}" + (
                f" ({format_ratio(result.ratio)})" if program == TENON else ""
            )
            shapes.append(
                f'<rect x="{left}" y="{y}" width="{length:.1f}" height="{bar_height - 2}" fill="{COLORS[program]}"/>'
            )
            shapes.append(f'<text x="{left + length + 6:.1f}" y="{y + 12}">{label}</text>')
            y += bar_height
        y += 12
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
