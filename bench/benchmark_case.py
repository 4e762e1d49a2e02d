"""A benchmark case: one job, run alternately by Tenon and the baseline engines, whose outputs must be equal."""

import shlex
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

TENON = "Tenon"
BUILD_DIRECTORY = Path(__file__).resolve().parent.parent / "build/release/bin"


@dataclass(frozen=True)
class Runner:
    """The command of one program and configuration."""

    program: str
    setting: str
    command: str  # a shell command, run in the case's directory


@dataclass(frozen=True)
class BenchmarkCase:
    name: str
    directory: Path
    runners: list[Runner]
    output: str = "out.csv"  # what each runner writes, in `directory`
    reader: str | None = None  # SQL that reads it; by default as CSV text
    ordered_columns: str | None = None  # the columns, in SQL, whose order is part of the job
    compares_rows: bool = True  # false when the programs' outputs are not the same table


@dataclass
class Timing:
    setting: str
    seconds: list[float] = field(default_factory=list)  # of the whole process
    job_seconds: list[float] = field(default_factory=list)  # baselines only: excludes Python startup and imports

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


@dataclass(frozen=True)
class CaseResult:
    name: str
    rows_out: int | None
    timings: dict[str, Timing]  # by program
    trial_seconds: dict[str, float]  # the trial run of every setting

    @property
    def ratio(self) -> float | None:
        """The time of the faster baseline divided by Tenon's."""
        baseline_seconds = [timing.median for program, timing in self.timings.items() if program != TENON]
        return min(baseline_seconds) / self.timings[TENON].median if baseline_seconds else None

    @property
    def job_ratio(self) -> float | None:
        """Like `ratio`, but excluding the baselines' Python startup and imports."""
        baseline_seconds = [
            statistics.median(timing.job_seconds) for timing in self.timings.values() if timing.job_seconds
        ]
        return min(baseline_seconds) / self.timings[TENON].median if baseline_seconds else None


def make_baseline_command(*arguments: str) -> str:
    return shlex.join([sys.executable, str(Path(__file__).resolve().with_name("baseline_runner.py")), *arguments])


def make_duckdb_command(sql: str, threads: int | None) -> str:
    settings = "SET preserve_insertion_order = false;" + (f" SET threads = {threads};" if threads else "")
    return make_baseline_command("duckdb", f"{settings} {sql}")


def remove_output(case: BenchmarkCase) -> None:
    output = case.directory / case.output
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)


def run_once(case: BenchmarkCase, runner: Runner, timing: Timing) -> None:
    """Deletes the old output first, so that the time excludes freeing it and any sync on replacement."""
    remove_output(case)
    start = time.perf_counter()
    process = subprocess.run(runner.command, shell=True, cwd=case.directory, capture_output=True, text=True)
    timing.seconds.append(time.perf_counter() - start)
    if process.returncode != 0:
        raise RuntimeError(f"{case.name}: {runner.command}\n{process.stderr}")
    if runner.program != TENON:
        timing.job_seconds.append(float(process.stdout))


def compute_digest(case: BenchmarkCase) -> tuple[int, ...]:
    """Returns the row count, a sum of row hashes, and a position-dependent sum for the ordered columns."""
    reader = case.reader or "read_csv('{}', all_varchar = true, header = true, delim = ',', quote = '\"')"
    rows = reader.format(case.directory / case.output)
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        sums = database.sql(
            f"SELECT count(*), sum(hash(concat_ws('|', {make_field_list('*')}))) FROM {rows}"
        ).fetchall()[0]
        if case.ordered_columns:
            fields = make_field_list(case.ordered_columns)
            numbered_rows = f"SELECT row_number() OVER () || '|' || concat_ws('|', {fields}) AS at FROM {rows}"
            sums += database.sql(f'SELECT sum(hash("at")) FROM ({numbered_rows})').fetchall()[0]
    return tuple(int(value or 0) for value in sums)


def make_field_list(columns: str) -> str:
    selection = "*" if columns == "*" else str(columns.split(","))
    return f"unpack(coalesce(COLUMNS({selection})::VARCHAR, ''))"


def run_case(case: BenchmarkCase, repeat_count: int) -> CaseResult:
    """Runs every configuration once, which also warms the page cache, then alternates each program's fastest."""
    trial_seconds: dict[Runner, float] = {}
    digests: dict[Runner, tuple[int, ...]] = {}
    for runner in case.runners:
        trial = Timing(runner.setting)
        run_once(case, runner, trial)
        trial_seconds[runner] = trial.median
        if case.compares_rows:
            digests[runner] = compute_digest(case)
    if len(set(digests.values())) > 1:
        details = "".join(f"\n  {runner.program} {runner.setting}: {sums}" for runner, sums in digests.items())
        raise RuntimeError(f"{case.name}: the rows differ (count, sums of hashes){details}")

    programs = dict.fromkeys(runner.program for runner in case.runners)
    best = [min((r for r in case.runners if r.program == name), key=trial_seconds.__getitem__) for name in programs]
    timings = {runner.program: Timing(runner.setting) for runner in best}
    for _ in range(repeat_count):
        for runner in best:
            run_once(case, runner, timings[runner.program])
    remove_output(case)
    rows_out = digests[best[0]][0] if digests else None
    return CaseResult(
        case.name, rows_out, timings, {f"{r.program} {r.setting}".strip(): t for r, t in trial_seconds.items()}
    )
