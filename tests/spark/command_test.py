"""The tenon-spark command, as a user runs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

from cluster import MASTER, SETTINGS, TENON, ClusterTest

COMMAND = Path(sys.executable).with_name("tenon-spark")

# Wraps tenon. Once a part is written, the next task kills its own executor, and with it map output.
EXECUTOR_KILL_SCRIPT = """#!/bin/sh
if [ "$2" = task ]; then
  if [ -n "$(ls {directory}/out/_temporary)" ] && mkdir {directory}/once 2> /dev/null; then
    echo "killed $PPID" >> {directory}/log
    kill -9 $PPID
    exit 1
  fi
  echo "started $PPID" >> {directory}/log
fi
exec {tenon} "$@"
"""


class CommandTest(ClusterTest):
    def run_tenon_spark(self, *arguments, status=0, master=MASTER, path=os.environ["PATH"]):
        settings = [word for name, value in SETTINGS.items() for word in ("--conf", f"{name}={value}")]
        process = subprocess.run(
            [COMMAND, "--master", master, *settings, *arguments],
            cwd=self.directory,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        self.assertEqual((process.returncode, process.stdout), (status, ""), process.stderr)
        return process.stderr

    def test_job_recovers_from_executor_loss(self):
        self.save_job("join --on id orders.csv people.csv")
        wrapper = self.directory / "bin/tenon"
        wrapper.parent.mkdir()
        wrapper.write_text(EXECUTOR_KILL_SCRIPT.format(directory=self.directory, tenon=TENON))
        wrapper.chmod(0o755)
        options = ("-o", f"{self.out.as_uri()}/", "--report", "many.json", "--task-size", "64K")
        stderr = self.run_tenon_spark("job.json", *options, path=f"{wrapper.parent}:{os.environ['PATH']}")
        before, killed, after = re.split(r"killed (\d+)", (self.directory / "log").read_text())
        self.assertIn(killed, before.split())
        self.assertNotIn(killed, after.split())
        self.assert_same_rows()
        self.assert_same_report()
        self.assertIn("orders (comma, header): 4000 rows", stderr)

    def test_failed_job_leaves_no_output(self):
        self.save_job("union people.csv")
        with (self.directory / "people.csv").open("ab") as file:
            file.write(b"".join(b"%d;a;b;c\n" % i for i in range(40_000)) + b"1;2;3;4;5\n")
        before = sorted(self.directory.iterdir())
        stderr = self.run_tenon_spark("job.json", "-o", "out/", "--task-size", "256K", status=1, master="local[2]")
        self.assertIn("error: people.csv: line 42502: the row has 5 cells", stderr)
        self.assertEqual(sorted(self.directory.iterdir()), before)

    def test_unsupported_jobs_are_rejected_before_spark_starts(self):
        def assert_rejected(text, *arguments):
            stderr = self.run_tenon_spark("job.json", *arguments, status=2, master="no such master")
            self.assertRegex(stderr, f"^error: .*{text}.*\n$")

        self.save_job("join --on id orders.csv people.csv")
        assert_rejected("standard output", "-o", "out/", "--unmatched", "1:/dev/stdout")
        assert_rejected("--dry-run", "-o", "out/", "--dry-run")
        assert_rejected("--task-size", "-o", "out/", "--task-size", "big")
        assert_rejected("-o DIR/", "-o", "out.csv")
        assert_rejected("would overwrite the input", "-o", "out/", "--report", "job.json")
        self.out.mkdir()
        assert_rejected("already exists", "-o", "out/")
        (self.directory / "job.json").write_text('{"version": 1, "command": "union", "inputs": [{"path": "-"}]}')
        assert_rejected("standard input", "-o", "new/")

    def test_missing_executable_is_reported(self):
        self.assertIn("tenon is not on the path", self.run_tenon_spark("job.json", status=1, path="/nonexistent"))
