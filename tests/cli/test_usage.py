"""Status 2: commands that are wrong, and the help that goes with them."""

from shell import ShellTest

JOIN = "tenon join --on id a.csv b.csv"


class Help(ShellTest):
    def test_help_goes_to_standard_output(self) -> None:
        for command in ("tenon --help", "tenon -h", "tenon help"):
            out, err = self.run_shell(command)
            self.assertIn("tenon inspect", out)
            self.assertEqual(err, "")

    def test_no_arguments_is_a_mistake_that_shows_the_help(self) -> None:
        self.assertEqual(self.run_shell("tenon", 2), ("", self.run_shell("tenon --help")[0]))

    def test_a_command_lists_its_own_options_only(self) -> None:
        out, _ = self.run_shell("tenon group --help")
        self.assertIn("--count-distinct", out)
        self.assertNotIn("--asof", out)
        self.assertEqual(self.run_shell("tenon help group")[0], out)

    def test_version(self) -> None:
        self.assertRegex(self.run_shell("tenon --version")[0], r"\Atenon \d+\.\d+\.\d+\n\Z")


class Mistakes(ShellTest):
    def test_slips_get_a_suggestion(self) -> None:
        self.assert_fails("tenon jion a.csv b.csv", 2, "did you mean join")
        self.assert_fails(f"{JOIN} --lef", 2, "did you mean --left")
        self.assert_fails(f"{JOIN} --ignorecase", 2, "did you mean --ignore-case")
        self.assert_fails(f"{JOIN} --outer", 2, "did you mean --full")
        self.assert_fails("tenon join -on id a.csv b.csv", 2, "did you mean --on")
        self.assert_fails(f"{JOIN} --frobnicate", 2, "--frobnicate", "--help")
        self.assert_fails("tenon a.csv b.csv", 2, "join")

    def test_a_word_that_belongs_to_an_option_is_not_taken_for_an_input(self) -> None:
        self.assert_fails(f"{JOIN} --select x, y", 2, "--select", "spaces")
        self.assert_fails("tenon join --on id = id a.csv b.csv", 2, "--on", "spaces")
        self.assert_fails("tenon group --count x a.csv", 2, "--count")
        self.assert_fails("tenon join --on id=id --header a.csv b.csv", 2, "--header", "yes")

    def test_incomplete_commands(self) -> None:
        self.assert_fails("tenon join a.csv b.csv", 2, "--on", "inspect")
        self.assert_fails("tenon join --on id a.csv", 2, "two inputs")
        self.assert_fails("tenon union", 2, "input")
        self.assert_fails("tenon group --on id a.csv", 2, "--count")
        self.assert_fails("tenon run", 2, "job file")
        self.assert_fails(f"{JOIN} --limit", 2, "--limit needs a value")
        self.assert_fails(f"{JOIN} --fill --left", 2, "--fill needs a value")
        self.assert_fails(f"{JOIN} -o ''", 2, "empty path")

    def test_bad_values(self) -> None:
        self.assert_fails(f"{JOIN} --format xml", 2, "xml", "jsonl")
        self.assert_fails(f"{JOIN} --limit -1", 2, "--limit", "whole number")
        self.assert_fails(f"{JOIN} --limit 99999999999999999999", 2, "--limit")
        self.assert_fails(f"{JOIN} --threads 0", 2, "--threads")
        self.assert_fails(f"{JOIN} --memory-limit 1M", 2, "64M")
        self.assert_fails(f"{JOIN} --numeric=yes", 2, "takes no value")
        self.assert_fails(f"{JOIN} --left=yes", 2, "no input", "1 a, 2 b")
        self.assert_fails(f"{JOIN} --type id", 2, "COLUMN=TYPE")
        self.assert_fails(f"{JOIN} --type id=money", 2, "money", "text, number, date")
        self.assert_fails(f"{JOIN} --where id", 2, "COLUMN=TEXT")
        self.assert_fails(f"{JOIN} --where 'id>=2'", 2, "COLUMN=TEXT")
        self.assert_fails(f"{JOIN} --report -", 2, "/dev/stdout")
        self.assert_fails(f"{JOIN} -d 3:tab", 2, "no input", "1 a, 2 b")
        self.assert_fails(f"{JOIN} --unmatched rest.csv", 2, "N:FILE")
        self.assert_fails(f"{JOIN} --names one", 2, "--names")
        self.assert_fails(f"{JOIN} --template '{{x'", 2, "--template")
        self.assert_fails(f"{JOIN} --encoding klingon", 2, "klingon")

    def test_options_that_contradict(self) -> None:
        self.assert_fails(f"{JOIN} --left --right", 2, "--left", "--right")
        self.assert_fails(f"{JOIN} --cross", 2, "--cross", "--on")
        self.assert_fails(f"{JOIN} --sum x", 2, "--sum is not an option of join")
        self.assert_fails(f"{JOIN} --on x", 2, "--on a,b")
        self.assert_fails(f"{JOIN} --parts 2 -o out.csv", 2, "DIR/")
        self.assert_fails(f"{JOIN} --tolerance 1", 2, "--asof")
        self.assert_fails("tenon join --on id,x=id a.csv b.csv", 2, "--on")
        self.assert_fails("tenon join --on id --on id --order key a.csv b.csv b.csv", 2, "chain")
        self.assert_fails(f"{JOIN} --ignore-columns x", 2, "--ignore-columns needs --diff")
        self.assert_fails(f"{JOIN} b.csv --left=3", 2, "--left=3", "chain")
        self.assert_fails(f"{JOIN} b.csv --on id --left=1", 2, "--left=1", "no step")
        self.assert_fails(f"{JOIN} b.csv --on id --left=3 --anti=3", 2, "--left", "--anti")
        self.assert_fails("tenon join --on id - -", 2, "only once")

    def test_an_unknown_column_lists_the_columns(self) -> None:
        self.assert_fails("tenon join --on x a.csv b.csv", 2, "b.csv", "id", "y")
        self.assert_fails(f"{JOIN} --select z", 2, "z", "id", "x", "y")
        self.assert_fails(f"{JOIN} --where z=1", 2, "z")

    def test_no_output_may_be_an_input_or_another_output(self) -> None:
        for option in ("-o ", "--report ", "--rejects ", "--save-job ", "--unmatched 1:"):
            self.assert_fails(f"{JOIN} {option}./b.csv", 2, "b.csv")
        self.assert_fails(f"{JOIN} >> a.csv", 2, "a.csv")
        self.assert_fails(f"{JOIN} -o same --report same", 2, "same")


class Syntax(ShellTest):
    def test_options_may_stand_anywhere(self) -> None:
        self.assert_output("tenon join a.csv --on=id b.csv -qi", "id,x,y\n2,b,q\n")

    def test_an_input_may_start_with_a_dash(self) -> None:
        self.assert_output("cp a.csv ./--a; tenon union --limit 1 -- --a", "id,x\n1,a\n")

    def test_an_option_for_one_input_wins_wherever_it_stands(self) -> None:
        self.write_file("c.txt", "2:z\n")
        self.assert_output("tenon join --on 1 -d c:: -d , --no-header=c a.csv c.txt", "id,x,c2\n2,b,z\n")

    def test_delimiters_have_names(self) -> None:
        self.assert_output("tenon union a.csv -d comma --out-delimiter '\\t' --limit 1", "id\tx\n1\ta\n")

    def test_names_in_quotes(self) -> None:
        self.write_file("c.csv", '"a,b",c=d\n2,z\n')
        self.assert_output("""tenon join --on 'id="a,b"' a.csv c.csv --select 'x,n=c."c=d"'""", "x,n\nb,z\n")

    def test_a_colon_in_a_value_is_text(self) -> None:
        self.write_file("c.csv", "dc:id,at\n1,12:30\n2,00:00\n")
        self.assert_output("tenon group --on dc:id --list at --null 00:00 c.csv", "dc:id,list_at\n1,12:30\n2,\n")
