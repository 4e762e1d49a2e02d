"""Runs a saved Tenon job on an Apache Spark cluster, with the tenon that is on the path of each machine.

Other options are those of `tenon run`, such as --report FILE, --parts N and --quiet.
"""

import argparse
import shutil
import subprocess
import sys


def parse_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"takes NAME=VALUE, not {text!r}")
    return name, value


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tenon-spark",
        usage="%(prog)s --master URL JOB.json -o DIR/ [OPTION...]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--master", metavar="URL", help="such as spark://host:7077, yarn or local[4] (default: Spark's own setting)")
    add("--conf", metavar="NAME=VALUE", type=parse_setting, action="append", default=[], help="a setting of Spark")
    add("--task-size", metavar="SIZE", default="128M", help="about how much each task is given (default: 128M)")
    return parser


def run_job() -> int:
    parser = make_parser()
    arguments, job = parser.parse_known_args()
    if not job:
        parser.error("a job file is needed, as tenon --save-job writes it")
    tenon = shutil.which("tenon")
    if tenon is None:
        print("error: tenon is not on the path; install it here and on every executor", file=sys.stderr)
        return 1
    request = [arguments.task_size, "run", *job]
    check_status = subprocess.run([tenon, "cluster", "check", *request]).returncode
    if check_status != 0:
        return check_status

    from . import spark  # imported late, because importing PySpark is slow

    settings = dict(arguments.conf) | ({"spark.master": arguments.master} if arguments.master else {})
    return spark.run_coordinator([tenon, "cluster", "lead", *request], settings)


def main() -> None:
    try:
        sys.exit(run_job())
    except KeyboardInterrupt:
        print("error: interrupted", file=sys.stderr)
        sys.exit(130)
