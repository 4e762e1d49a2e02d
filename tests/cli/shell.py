"""A test case with an empty directory and a shell in which `tenon` is the built executable."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TENON_BUILD", ROOT / "build/release"))
ENVIRONMENT = {**os.environ, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8", "TERM": "xterm"}
TIMEOUT_SECONDS = 120  # per command


class ShellTest(unittest.TestCase):
    maxDiff = None
    files: dict[str, str] = {"a.csv": "id,x\n1,a\n2,b\n", "b.csv": "id,y\n2,q\n3,r\n"}

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in self.files.items():
            self.write_file(name, text)

    def write_file(self, name: str, text: str | bytes) -> None:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read_file(self, name: str) -> str:
        return (self.directory / name).read_bytes().decode()

    def read_directory(self) -> dict[Path, bytes | None]:
        return {path: path.read_bytes() if path.is_file() else None for path in self.directory.rglob("*")}

    def run_shell(self, command: str, status: int = 0, timeout: int = TIMEOUT_SECONDS) -> tuple[str, str]:
        """The standard output and standard error of a command that must end with `status`."""
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.directory,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
        out, err = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{command}\n{out[-2000:]}{err[-4000:]}")
        return out, err

    def assert_output(self, command: str, expected: str) -> None:
        with self.subTest(command):
            self.assertEqual(self.run_shell(command)[0], expected)

    def assert_fails(self, command: str, status: int, *words: str) -> None:
        """The command writes no result, changes no file, and says one line that has all the words."""
        with self.subTest(command):
            before = self.read_directory()
            out, err = self.run_shell(command, status)
            self.assertEqual(out, "")
            self.assertRegex(err, r"\Aerror: [^\n]+\n\Z")
            for word in words:
                self.assertIn(word, err)
            self.assertEqual(self.read_directory(), before)
