"""--save-job and tenon run."""

import json

from shell import ROOT, ShellTest

SAVE = "tenon join --left --on id a.csv b.csv --dry-run --save-job"


class JobFiles(ShellTest):
    def test_a_directory_can_be_moved_with_its_job(self) -> None:
        self.run_shell(f"mkdir -p old/jobs; mv *.csv old; cd old; {SAVE} jobs/j.json -o out.csv")
        self.assertEqual(json.loads(self.read_file("old/jobs/j.json"))["inputs"][0]["path"], "../a.csv")
        self.assert_output("mv old 'new [1]'; tenon run new*/jobs/j.json; cat new*/out.csv", "id,x,y\n1,a,\n2,b,q\n")

    def test_a_glob_stays_a_glob(self) -> None:
        self.run_shell("mkdir 'd[1]'; mv a.csv d*; cd d*; tenon union '*.csv' --save-job j.json; cp a.csv more.csv")
        self.assert_output("tenon run d*/j.json", "id,x\n1,a\n2,b\n1,a\n2,b\n")

    def test_given_options_replace_saved_ones(self) -> None:
        self.run_shell(f"{SAVE} j.json --where x=a --format tsv -o out.tsv")
        self.assert_output("tenon run j.json -o -", "id\tx\ty\n1\ta\t\n")
        self.assert_output("tenon run j.json -o - --right --where x=b --format csv", "id,x,y\n2,b,q\n3,,r\n")
        self.assert_fails("tenon run j.json --sum x", 2, "not an option of join")

    def test_a_job_file_can_be_saved_over_but_is_no_other_output(self) -> None:
        self.run_shell(f"{SAVE} j.json; tenon run j.json --inner --save-job j.json")
        self.assert_output("tenon run j.json", "id,x,y\n2,b,q\n")
        self.assert_fails("tenon run j.json -o j.json", 2, "j.json")

    def test_a_version_1_condition_applies_to_every_input(self) -> None:
        self.write_file("c.csv", "id,x\n1,z\n2,b\n")
        inputs = [{"path": path, "keys": ["id"]} for path in ("a.csv", "c.csv")]
        job = {"command": "join", "inputs": inputs, "where": [{"column": "x", "text": "z", "negated": True}]}
        self.write_file("1.json", json.dumps({"version": 1, **job}))
        self.write_file("2.json", json.dumps({"version": 2, **job}))
        self.assert_output("tenon run 1.json", "id,x,x_c\n2,b,b\n")
        self.assert_fails("tenon run 2.json", 2, "ambiguous", "*:x!=z")

    def test_files_that_are_refused(self) -> None:
        inputs = '"command": "union", "inputs": [{"path": "a.csv"}]'
        for text, words in {
            '{"version": 3, "command": "pivot", "new": 1}': ["version 3", "newer"],
            '{"version": 3}': ["version 3", "newer"],
            '{"version": 1, ' + inputs + ', "limt": 1}': ["unknown field", "limt"],
            '{"version": 1, ' + inputs + ', "limit": "ten"}': ["limit", "whole number"],
            '{"version": 1, ' + inputs + ', "memory_limit": 512}': ["memory_limit"],
            '{"version": 1, ' + inputs: ["not valid JSON"],
            '{"name": "package"}': ["not a Tenon job"],
            "[" * 100_000: ["not a Tenon job"],
        }.items():
            self.write_file("j.json", text)
            self.assert_fails("tenon run j.json", 2, "j.json", *words)
        self.assert_fails("tenon run gone.json", 1, "gone.json")

    def test_a_file_saved_by_notepad_opens(self) -> None:
        self.write_file("j.json", '\ufeff{"version": 1,\r\n"command": "union", "inputs": [{"path": "a.csv"}]}\r\n')
        self.assert_output("tenon run j.json", self.read_file("a.csv"))

    def test_each_sample_has_a_job(self) -> None:
        for name, row in {
            "factories": "Westlake Tea,Hangzhou\n",
            "factories-plain": "Westlake Tea\tHangzhou\n",
            "scores": "chenjie,209,273,179\n",
            "payments": "T61\tPAY-315\n",
            "schools": "whu,武汉大学\n",
        }.items():
            self.assertIn(row, self.run_shell(f"tenon run '{ROOT}/datasets/samples/{name}/job.json'")[0])
