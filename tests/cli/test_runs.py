"""What a run says and leaves behind, when it succeeds and when it fails."""

import json

from shell import ShellTest

JOIN = "tenon join --on id a.csv b.csv"


class Success(ShellTest):
    def test_explain_prints_the_plan_and_writes_no_file(self) -> None:
        before = self.read_directory()
        join = "tenon join --on id a.csv b.csv --where x=a --where x=b"
        plan, err = self.run_shell(f"{join} --explain -o out.csv --report r.json --save-job j.json")
        self.assertIn('Filter a.x in ("a", "b")', plan)
        self.assertEqual((err, self.read_directory()), ("", before))
        self.run_shell(f"{join} --dry-run -o out.csv --report r.json --save-job j.json")
        self.assertNotIn("explain", self.read_file("j.json"))
        self.assert_output("tenon run j.json --explain", plan)

    def test_the_summary_accounts_for_every_row(self) -> None:
        self.write_file("a.csv", "id;x\n1;a\n\n2;b\n4;c\n5;d;e\n")
        out, err = self.run_shell(f"{JOIN} --where x!=c --ragged skip --device cpu")
        self.assertEqual(out, "id,x,y\n2,b,q\n")
        self.assertRegex(
            err, r"a \(semicolon.*\): 4 rows, 1 matched, 1 unmatched, 1 filtered, 1 rejected; 1 blank line\n"
        )
        self.assertRegex(err, r"result: 1 row in [\d.]+ m?s on cpu")

    def test_threads_that_do_not_fit_the_address_space_are_not_needed(self) -> None:
        self.write_file("a.csv", "k,v\n" + "".join(f"{n},x\n" for n in range(200_000)))
        self.run_shell("ulimit -v 500000; tenon union a.csv --on k --threads 256 --device cpu | cmp - a.csv")

    def test_quiet_keeps_only_warnings(self) -> None:
        self.assertEqual(self.run_shell(f"{JOIN} --quiet")[1], "")
        self.write_file("a.csv", "id,x\n1,a\n2\n")
        self.assertRegex(self.run_shell(f"{JOIN} --quiet")[1], r"\Awarning: a\.csv: line 3\b[^\n]*\n\Z")

    def test_an_extension_that_names_no_format_gets_a_warning(self) -> None:
        self.assertRegex(self.run_shell(f"{JOIN} -q -o out.json")[1], r"warning: out\.json.*CSV")

    def test_many_inputs_get_a_short_summary(self) -> None:
        _, err = self.run_shell("tenon union" + " a.csv" * 40)
        self.assertIn("29 more inputs: 58 rows", err)

    def test_a_dry_run_counts_and_writes_no_result(self) -> None:
        self.write_file("a.csv", "id,x\n" + "hot,1\n" * 70_000)
        out, _ = self.run_shell("tenon join --on id a.csv a.csv --dry-run -o out.csv --report report.json")
        self.assertIn("4900000000 rows", out)
        self.assertRegex(out, r"hot.* 4900000000 +70000 x 70000")
        self.assertFalse((self.directory / "out.csv").exists())
        self.assertEqual(json.loads(self.read_file("report.json"))["rows_out"], 4_900_000_000)

    def test_a_reader_that_stops_early_is_no_failure(self) -> None:
        self.write_file("a.csv", "id,x\n" + "1,a\n" * 70_000)
        self.assertEqual(self.run_shell("tenon join --cross a.csv a.csv -q | head -n 1"), ("id,x,id_a_2,x_a_2\n", ""))

    def test_messages_never_land_in_a_file_when_standard_error_is_closed(self) -> None:
        self.assert_output(f"{JOIN} -o out.csv 2>&- <&-; cat out.csv", "id,x,y\n2,b,q\n")


class Failure(ShellTest):
    files = ShellTest.files | {"out.csv": "old\n"}
    outputs = "-o out.csv --report r.json --rejects r.csv --unmatched 1:u.csv --save-job j.json"

    def assert_rejected(self, content: bytes, *words: str) -> None:
        self.write_file("a.csv", content)
        self.assert_fails(f"{JOIN} {self.outputs}", 1, "a.csv", *words)

    def test_bad_input_is_named_with_its_line_and_remedy(self) -> None:
        self.assert_rejected(b"", "empty")
        self.assert_rejected(b"id,x\n1,a\n2,b,c\n", "line 3", "--ragged")
        self.assert_rejected(b'id,x\n1,a\n2,"b\n3,c\n', "line 3", "quote")
        self.assert_rejected(b"id,x\n1,a\n2,caf\xe9\n", "line 3", "--encoding")
        self.assert_rejected(b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b", "gzip")

    def test_files_that_cannot_be_opened(self) -> None:
        self.assert_fails("tenon union gone.csv", 1, "gone.csv", "no such file")
        self.assert_fails("tenon union a.csv --temp-dir b.csv", 1, "b.csv", "--temp-dir")
        self.assert_fails("tenon union 'gone/*.csv'", 1, "gone/*.csv")
        self.assert_fails("tenon union a.csv -o gone/out.csv", 1, "gone/out.csv")

    def test_writes_that_fail(self) -> None:
        self.write_file("big.csv", "id,x\n" + "1,a\n" * 100_000)
        self.assert_fails("ulimit -f 64; tenon union big.csv -o out.csv", 1, "out.csv")
        for command in (JOIN, f"{JOIN} --dry-run", "tenon --help", "tenon inspect a.csv"):
            self.assert_fails(f"{command} > /dev/full", 1, "space")
        self.assert_fails(f"{JOIN} >&-", 1, "standard output")

    def test_failed_checks(self) -> None:
        self.write_file("b.csv", "id,y\n2,q\n3,r\n2,s\n")
        self.assert_fails(f"{JOIN} --validate m:1 {self.outputs}", 3, "b.csv", "2", "4")
        self.assert_fails(f"{JOIN} --fail-above-rows 1 {self.outputs}", 3, "--fail-above-rows")
        self.assert_fails(f"{JOIN} --diff", 3, "b.csv")

    def test_a_gpu_that_is_not_there(self) -> None:
        self.assert_fails(f"CUDA_VISIBLE_DEVICES= {JOIN} --device gpu", 1, "GPU")
