"""tenon inspect ends in a command that runs, on the key that a person would choose."""

import random
from collections.abc import Iterable

from shell import ROOT, ShellTest


def make_table(header: str, rows: Iterable[Iterable[object]]) -> str:
    return header + "".join(",".join(map(str, row)) + "\n" for row in rows)


class Inspect(ShellTest):
    def assert_proposes(self, inputs: str, options: str, directory: str = ".") -> str:
        """Returns what inspect printed."""
        out, _ = self.run_shell(f"cd '{directory}'; tenon inspect {inputs}")
        command = out.splitlines()[-1]
        self.assertEqual(command, f"tenon {options} {inputs}", out)
        self.run_shell(f"cd '{directory}'; {command} > /dev/null")
        return out

    def test_the_samples(self) -> None:
        for name, inputs, options in (
            ("factories", "factory.txt address.txt", "join --on addressed=addressID"),
            ("factories-plain", "factory.txt address.txt", "join --on 2=1"),
            ("scores", "chinese.txt english.txt math.txt", "join --on 1,2"),
            ("payments", "action.txt alipay.txt", "join --on 1 --delimiter '\"' --no-header"),
            ("schools", "file1 file2", "union --no-header"),
        ):
            with self.subTest(name):
                self.assert_proposes(inputs, options, f"{ROOT}/datasets/samples/{name}")

    def test_a_reference_beats_two_columns_called_id(self) -> None:
        self.write_file(
            "sales.csv", make_table("id,qty,city_id\n", ((i, 1 + i % 9, 1 + i * 7 % 40) for i in range(1, 61)))
        )
        self.write_file("cities.csv", make_table("id,name\n", ((i, f"town{i}") for i in range(1, 51))))
        self.assert_proposes("sales.csv cities.csv", "join --on city_id=id")
        self.assert_proposes("cities.csv sales.csv", "join --on id=city_id")

    def test_a_chain(self) -> None:
        self.assert_proposes(
            "orders.csv customers.csv products.csv", "join --on customer=id --on product=id", f"{ROOT}/docs/examples"
        )

    def test_a_key_of_two_columns(self) -> None:
        keys = [(year, team) for year in range(2000, 2020) for team in "ABCDEFG"]
        self.write_file("a.csv", make_table("year,team,wins\n", ((*key, i % 13) for i, key in enumerate(keys))))
        self.write_file("b.csv", make_table("team,year,pay\n", ((team, year, 1000 + year) for year, team in keys)))
        self.assert_proposes("a.csv b.csv", "join --on year,team")

    def test_keys_that_need_looser_matching(self) -> None:
        self.write_file("a.csv", "mail,x\nAnn@a.example,1\nBo@a.example,2\n")
        self.write_file("b.csv", "mail,y\nann@a.example,7\nbo@a.example,8\n")
        self.assert_proposes("a.csv b.csv", "join --on mail --ignore-case")
        self.write_file("a.csv", "zip,x\n0012,a\n0345,b\n")
        self.write_file("b.csv", "zip,y\n12,c\n345,d\n")
        self.assert_proposes("a.csv b.csv", "join --on zip --numeric")

    def test_parts_of_one_table_are_stacked(self) -> None:
        self.write_file("a.csv", "id,paid\n1,yes\n2,no\n3,no\n")
        self.write_file("b.csv", "id,paid\n4,yes\n5,no\n6,yes\n")
        self.assert_proposes("a.csv b.csv", "union")

    def test_large_inputs_are_estimated_from_samples(self) -> None:
        chance = random.Random(1)
        users = [f"{chance.getrandbits(64):016x}" for _ in range(150_000)]
        self.write_file("a.csv", make_table("n,who\n", ((i, chance.choice(users)) for i in range(300_000))))
        self.write_file("b.csv", make_table("token,age\n", ((user, chance.randrange(90)) for user in users)))
        out = self.assert_proposes("a.csv b.csv", "join --on who=token")
        self.assertRegex(out, r"about (29|30|31)0000 rows")
        self.assertRegex(out, r"who=token +100% +(9\d|>99|100)%")

    def test_the_head_of_a_compressed_file_is_not_taken_for_all_of_it(self) -> None:
        out, _ = self.run_shell("(echo n; seq 4000000) | gzip -1 > n.gz; tenon inspect n.gz")
        self.assertIn("more than", out)

    def test_columns_are_profiled(self) -> None:
        self.write_file("a.csv", "id,price,day,note,none\n1,1.5,2024-01-01,x,\n2,2,2024-01-02,NA,\n")
        out, _ = self.run_shell("tenon inspect --null NA - < a.csv")
        for line in ("id +whole number +0% +100%", "price +number", "day +time", "note +text +50%", "none +empty"):
            self.assertRegex(out, line)

    def test_inferred_formats_are_named(self) -> None:
        self.write_file("a.csv", "pay;day;size;delay\n$2,000.50;12/31/2023;1,200;NA\n$7.00;01/02/2024;3;5\n")
        out, _ = self.run_shell("tenon inspect a.csv")
        self.assertRegex(out, r"pay +number \(1,234\.5\)")
        self.assertRegex(out, r"day +time \(mdy\)")
        self.assertRegex(out, r'size +.*number \(ambiguous: "1,200"\)')
        self.assertRegex(out, r"delay +whole number +50%")

    def test_number_options_apply_to_keys_as_in_a_join(self) -> None:
        self.write_file("a.csv", "code;x\n1.200;a\n3.400;b\n5.600;c\n")
        self.write_file("b.csv", "number;y\n1200;d\n3400;e\n5600;f\n")
        command = self.run_shell("tenon inspect --thousands . a.csv b.csv")[0].splitlines()[-1]
        self.assertIn("--on code=number --numeric", command)
        self.assert_output(command, "code,x,y\n1.200,a,d\n3.400,b,e\n5.600,c,f\n")

    def test_odd_names_are_quoted_for_the_shell(self) -> None:
        self.write_file("it's.csv", '"a,$b",x\n10,1\n20,2\n')
        command = self.run_shell("tenon inspect it* it*")[0].splitlines()[-1]
        self.assert_output(command, '"a,$b",x,x_it\'s_2\n10,1,1\n20,2,2\n')

    def test_a_bad_input_does_not_hide_the_others(self) -> None:
        out, err = self.run_shell("tenon inspect gone.csv b.csv", 1)
        self.assertIn("2 rows", out)
        self.assertRegex(err, r"error: .*gone\.csv")

    def test_a_bad_row_is_named(self) -> None:
        self.write_file("a.csv", "id,x\n1,a\n2,b,c\n3,d\n")
        self.assertRegex(self.run_shell("tenon inspect a.csv", 1)[1], r"a\.csv: line 3\b.*--ragged")
        self.run_shell("tenon inspect a.csv --ragged skip")
