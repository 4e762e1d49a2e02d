"""A run that is stopped leaves everything as it was."""

import signal
import subprocess
import time
from pathlib import Path

from shell import ENVIRONMENT, TIMEOUT_SECONDS, ShellTest

# Compressed, so that it is slow and small. It would write 4 * 10^8 rows.
LONG_JOB = "tenon join --cross a.csv a.csv --report r.json --temp-dir . -o"


def read_io_counter(process: subprocess.Popen[bytes], name: str) -> int:
    fields = dict(line.split(": ") for line in Path(f"/proc/{process.pid}/io").read_text().splitlines())
    return int(fields[name])


class Signals(ShellTest):
    files = {"a.csv": "n\n" + "1\n" * 20_000, "out.csv.gz": "old"}

    def start_process(self, command: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command.split(), cwd=self.directory, env=ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def start_writing(self, command: str) -> subprocess.Popen[bytes]:
        process = self.start_process(command)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while process.poll() is None and read_io_counter(process, "wchar") < 2000 and time.monotonic() < deadline:
            time.sleep(0.002)
        return process

    def start_reading(self, command: str) -> subprocess.Popen[bytes]:
        """More than a pipe holds is written, so the process has begun to read when this returns."""
        process = self.start_process(command)
        assert process.stdin
        process.stdin.write(b"n\n" + b"1\n" * 1_000_000)
        process.stdin.flush()
        return process

    def interrupt_process(self, process: subprocess.Popen[bytes], number: int) -> None:
        process.send_signal(number)
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 130)
        assert process.stderr
        self.assertEqual(process.stderr.read(), b"error: interrupted\n")

    def test_while_writing(self) -> None:
        before = self.read_directory()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for output in ("out.csv.gz", "parts/"):
                with self.subTest(number=number, output=output):
                    self.interrupt_process(self.start_writing(f"env --default-signal {LONG_JOB} {output}"), number)
                    self.assertEqual(self.read_directory(), before)

    def test_kill_leaves_the_old_output_and_no_litter(self) -> None:
        before = self.read_directory()
        for output in ("out.csv.gz", "parts/"):
            process = self.start_writing(f"{LONG_JOB} {output}")
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
            self.assertEqual(self.read_directory(), before)

    def test_while_waiting_for_input(self) -> None:
        self.interrupt_process(self.start_reading("tenon union -"), signal.SIGINT)

    def test_while_nobody_reads_the_result(self) -> None:
        process = self.start_process("tenon join --cross a.csv a.csv")
        assert process.stdout
        process.stdout.read(100_000)
        self.interrupt_process(process, signal.SIGINT)

    def test_nohup_is_respected(self) -> None:
        process = self.start_reading("nohup tenon group --count -")
        process.send_signal(signal.SIGHUP)
        self.assertEqual(process.communicate(timeout=TIMEOUT_SECONDS)[0], b"count\n1000000\n")
