"""What reaches a terminal."""

import contextlib
import os
import pty
import signal
import subprocess
import tty

from shell import ENVIRONMENT, TIMEOUT_SECONDS, ShellTest

# Escape, bell, a one-byte control sequence introducer, and a right-to-left override.
CONTROLS = "\x1b\x07\x9b\u202e"


class Terminal(ShellTest):
    def run_in_terminal(self, command: str, interrupt_at: str | None = None) -> str:
        main, side = pty.openpty()
        self.addCleanup(os.close, main)
        tty.setraw(side)
        arguments = ["timeout", "--foreground", str(TIMEOUT_SECONDS), "bash", "-c", command]
        shown = b""
        with subprocess.Popen(arguments, cwd=self.directory, env=ENVIRONMENT, stdout=side, stderr=side) as process:
            os.close(side)
            with contextlib.suppress(OSError):  # a terminal ends in EIO
                while block := os.read(main, 65536):
                    shown += block
                    if interrupt_at and interrupt_at.encode() in shown:
                        process.send_signal(signal.SIGINT)
                        interrupt_at = None
        return shown.decode()

    def test_the_result_is_a_table_unless_a_format_is_given(self) -> None:
        self.write_file("a.csv", "id,x\n1,a\n1000,b\n")
        lines = self.run_in_terminal("tenon union a.csv -q").splitlines()
        self.assertEqual(lines[0].index("x"), lines[-1].index("b"))
        self.assertNotIn(",", "".join(lines))
        self.assertEqual(self.run_in_terminal("tenon union a.csv -q --format csv"), "id,x\n1,a\n1000,b\n")

    def test_no_control_character_is_shown_raw(self) -> None:
        self.write_file(f"odd{CONTROLS}.csv", f"id,x{CONTROLS}\nk{CONTROLS},v{CONTROLS}\nk{CONTROLS},w\nshort\n")
        for command in (
            "union odd*",
            "union odd* --format csv",
            "union odd* --format jsonl",
            "union odd* --template '{2}'",
            "union odd* --select missing",
            "join --on id odd* odd* --dry-run",
            "join --on id odd* odd* --validate 1:1",
            "group --sum 2 --header yes odd*",
            "inspect odd* odd*",
            "run odd*",
            "odd*",
        ):
            with self.subTest(command):
                shown = self.run_in_terminal(f"tenon {command}")
                self.assertRegex(shown, r"\\(x1b|u001b|033)")
                self.assertEqual(set(shown) & set(CONTROLS), set())

    def test_a_pipe_gets_control_characters_as_they_were(self) -> None:
        self.write_file("a.csv", f"id,x\n1,{CONTROLS}\n")
        self.assert_output("tenon union a.csv", f"id,x\n1,{CONTROLS}\n")

    def test_a_long_job_shows_progress_and_clears_it(self) -> None:
        self.write_file("a.csv", "n\n" + "1\n" * 200_000)
        shown = self.run_in_terminal("tenon join --cross a.csv a.csv -o /dev/null", interrupt_at=" left")
        self.assertRegex(shown, r"\rwriting +\[[= ]+\] +\d+% +[\d.]+ \w+/s +[\d:]+ left")
        self.assertTrue(shown.endswith("\r\x1b[Kerror: interrupted\n"), repr(shown[-80:]))
