"""The examples in the docs and the help run as shown, and the manual covers every option."""

import re
import shutil

from shell import BUILD, ROOT, ShellTest

VERBS = ("join", "group", "union", "inspect", "run")
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def find_code_blocks(text: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


class Manual(ShellTest):
    files = {}

    def setUp(self) -> None:
        super().setUp()
        for name in ("docs/examples", "datasets/samples"):
            shutil.copytree(ROOT / name, self.directory / name)

    def list_options(self, verb: str) -> set[str]:
        return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.run_shell(f"tenon {verb} --help")[0], re.M))

    def test_console_blocks_show_the_real_output(self) -> None:
        """A block starts in docs/examples, or at the root if it starts with cd."""
        found = [block for page in PAGES if page.exists() for block in find_code_blocks(page.read_text(), "console")]
        self.assertGreater(len(found), 20)
        command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.M)
        for block in found:
            start = "set -e\n" if block.startswith("$ cd ") else "set -e; cd docs/examples\n"
            self.assert_output(start + "".join(command.findall(block)), command.sub("", block))

    def test_the_job_file_in_the_manual_runs(self) -> None:
        self.write_file("docs/examples/job.json", find_code_blocks((ROOT / "docs/job-files.md").read_text(), "json")[0])
        self.assert_output(
            "tenon run docs/examples/job.json; tail -n 1 docs/examples/lost.csv", "1004,C7,tea,2024-02-11,6.50\n"
        )

    def test_the_examples_in_the_help_run(self) -> None:
        for verb in VERBS:
            examples = re.findall(r"^    (tenon .*)", self.run_shell(f"tenon {verb} --help")[0], re.M)
            self.assertTrue(examples)
            for example in examples:
                self.run_shell(f"cd docs/examples; {example}")

    def test_every_option_is_in_the_docs(self) -> None:
        documented = {word for page in PAGES if page.exists() for word in re.findall(r"--[\w-]+", page.read_text())}
        for verb in VERBS:
            self.assertEqual(self.list_options(verb) - documented, set())

    def test_the_manual_pages_are_sound_and_complete(self) -> None:
        for verb in VERBS:
            page, faults = self.run_shell(f"zcat '{BUILD}/manual/tenon-{verb}.1.gz' | groff -man -ww -Tascii -P-cbou")
            self.assertEqual(faults, "")
            self.assertLessEqual(self.list_options(verb), set(re.findall(r"--[\w-]+", page)))

    def test_bash_completion(self) -> None:
        for words, offers in {
            "in": "inspect",
            "group --count": "--count --count-distinct",
            "join --count": "",
            "join --multiple ''": "all first last pair",
            "union --format = t": "tsv table",
            "union -d g": "gaps",
        }.items():
            setup = f"source '{BUILD}/manual/tenon.bash'; COMP_WORDS=(tenon {words}); COMP_CWORD={len(words.split())}"
            self.assert_output(f'{setup}; _tenon; echo "${{COMPREPLY[*]}}"', offers + "\n")

    def test_zsh_completion(self) -> None:
        """zsh completes only in its line editor, so one is driven through a terminal."""
        self.write_file(
            ".zshrc", f"fpath=('{BUILD}/manual' $fpath); autoload compinit; compinit -u -D; tenon() echo RAN $@\n"
        )
        script = r"""zmodload zsh/zpty; zpty z ZDOTDIR=. zsh -d -i
            zpty -w z $'tenon jo\t--multi\tpa\t'; zpty -r z seen $'*RAN*\n'; print -r -- $seen"""
        self.write_file("drive.zsh", script)
        self.assertIn("RAN join --multiple=pair", self.run_shell("zsh drive.zsh")[0])
