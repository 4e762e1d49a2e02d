"""tenon inspect finds the foreign keys of generated schemas, and says when there is no good key."""

import random
from collections.abc import Iterable

from shell import ShellTest

NO_GOOD_KEY = "No good key was found"


class KeyInference(ShellTest):
    def write_table(self, name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
        lines = [header] if header else []
        lines += (",".join(map(str, row)) for row in rows)
        self.write_file(name, "\n".join(lines) + "\n")

    def expect_keys(self, inputs: str, keys: str, row_count: int) -> None:
        """Checks the proposed `keys`, and that the proposed command gives `row_count` rows."""
        output, _ = self.run_shell(f"tenon inspect {inputs}")
        command = output.splitlines()[-1]
        self.assertEqual(command, f"tenon join {keys} {inputs}", output)
        self.assertNotIn(NO_GOOD_KEY, output)
        self.assertIn(f"The result has {row_count} rows", self.run_shell(f"{command} --dry-run")[0])

    def expect_no_join(self, inputs: str) -> None:
        output, _ = self.run_shell(f"tenon inspect {inputs}")
        self.assertIn(NO_GOOD_KEY, output)
        self.assertNotIn("tenon join", output)

    def write_star_schema(self) -> None:
        """Headerless tables in which every key and quantity is a small integer."""
        rng = random.Random(1)
        self.write_table("land.csv", "", ((i, f"land {i}") for i in range(12)))
        self.write_table("buyer.csv", "", ((i, f"buyer {i}", rng.randrange(12)) for i in range(1, 301)))
        self.write_table("seller.csv", "", ((i, f"seller {i}", rng.randrange(12)) for i in range(1, 81)))
        sales = ((i, rng.randint(1, 30), rng.randint(1, 80), rng.randint(1, 300)) for i in range(1, 2001))
        self.write_table("sale.csv", "", sales)

    def test_surrogate_keys_without_headers(self) -> None:
        self.write_star_schema()
        self.expect_keys("sale.csv buyer.csv", "--on 4=1", 2000)
        self.expect_keys("seller.csv sale.csv", "--on 1=3", 2000)
        self.expect_keys("sale.csv buyer.csv land.csv", "--on sale.4=1 --on buyer.3=1", 2000)

    def test_table_listed_twice_gets_two_foreign_keys(self) -> None:
        self.write_star_schema()
        self.expect_keys(
            "sale.csv buyer.csv land.csv seller.csv land.csv",
            "--on sale.4=1 --on buyer.3=1 --on sale.3=1 --on seller.3=1",
            2000,
        )

    def test_self_join_prefers_a_foreign_key_to_the_identity(self) -> None:
        self.write_table("staff.csv", "id,name,boss_id", ((i, f"p{i}", 1 + i // 4) for i in range(1, 201)))
        self.expect_keys("staff.csv staff.csv", "--on boss_id=id", 200)

    def test_row_numbers_of_unrelated_tables_are_not_a_key(self) -> None:
        self.write_table("a.csv", "", ((i, f"a{i}", f"x{i}") for i in range(1, 501)))
        self.write_table("b.csv", "", ((i, f"b{i}") for i in range(1, 201)))
        self.expect_no_join("a.csv b.csv")
        self.write_table("a.csv", "id,colour", ((i, f"a{i}") for i in range(1, 501)))
        self.write_table("b.csv", "id,town", ((i, f"b{i}") for i in range(1, 201)))
        self.assertRegex(self.run_shell("tenon inspect a.csv b.csv")[0], rf"(?s){NO_GOOD_KEY}.*--on id .*by chance")

    def test_many_to_many_key_is_flagged(self) -> None:
        self.write_table("a.csv", "town,x", ((f"town {i % 10}", f"a{i}") for i in range(100)))
        self.write_table("b.csv", "town,y", ((f"town {i % 10}", f"b{i}") for i in range(100)))
        self.assertRegex(
            self.run_shell("tenon inspect a.csv b.csv")[0], rf"(?s){NO_GOOD_KEY}.*--on town .*multiplies rows"
        )

    def test_composite_key_in_a_chain_is_minimal(self) -> None:
        seasons = [(year, f"team{team}", f"league{team % 2}") for year in range(1990, 2010) for team in range(12)]
        self.write_table("teams.csv", "year,team,league", seasons)
        self.write_table("people.csv", "player,born", ((f"p{i}", 1950 + i % 60) for i in range(300)))
        self.write_table("pay.csv", "year,team,league,player", ((*seasons[i % 240], f"p{i % 300}") for i in range(999)))
        self.expect_keys("pay.csv people.csv teams.csv", "--on player=player --on year,team=year,team", 999)

    def test_composite_key_spans_two_earlier_inputs(self) -> None:
        days = [f"2024-01-{day:02}" for day in range(1, 29)]
        self.write_table("sales.csv", "shop,day", ((f"shop{i % 40}", days[i % 27]) for i in range(600)))
        self.write_table("shops.csv", "shop,city", ((f"shop{i}", f"city{i % 7}") for i in range(40)))
        self.write_table("rain.csv", "city,day,mm", ((f"city{i}", day, 0.5) for i in range(7) for day in days))
        self.expect_keys("sales.csv shops.csv rain.csv", "--on shop=shop --on day,shops.city=day,city", 600)

    def test_chain_without_rows_is_not_proposed(self) -> None:
        self.write_table("a.csv", "user,x", ((f"user{i}", f"a{i}") for i in range(30)))
        self.write_table("b.csv", "user,town", ((f"user{i}", f"town{i}") for i in range(60)))
        self.write_table("c.csv", "town,y,z", ((f"town{i}", f"c{i}", "z") for i in range(30, 60)))
        self.expect_no_join("a.csv b.csv c.csv")

    def test_sorted_inputs_larger_than_the_sample(self) -> None:
        """Only every third order has lines, from the middle on, so evenly spaced samples rarely share a key."""
        padding = "x" * 400
        self.write_table("orders.csv", "", ((4 * i, i % 50, padding) for i in range(60_000)))
        lines = ((line, 4 * i, "y" * 300) for i in range(30_000, 60_000, 3) for line in (1, 2))
        self.write_table("lines.csv", "", lines)
        self.expect_keys("lines.csv orders.csv", "--on 2=1", 20_000)
        self.write_table("a.csv", "order_id,note", ((2 * i, padding) for i in range(20_000)))
        self.write_table("b.csv", "order_id,text,n", ((2 * i + 1, "y" * 400, "n") for i in range(20_000)))
        self.expect_no_join("a.csv b.csv")

    def test_duplicates_that_the_sample_ranges_miss(self) -> None:
        """No two sampled ranges hold the same tick, but every station has each one."""
        readings = ((f"station{s}", 1_000_000 + 7 * t, "x" * 400) for s in range(3) for t in range(20_000))
        self.write_table("readings.csv", "station,tick,note", readings)
        self.write_table("events.csv", "station,tick", ((f"station{i % 3}", 1_000_000 + 77 * i) for i in range(1500)))
        self.expect_keys("events.csv readings.csv", "--on station,tick", 1500)

    def test_short_list_against_a_large_unsorted_input(self) -> None:
        rng = random.Random(2)
        tokens = [f"{rng.getrandbits(64):016x}" for _ in range(40_000)]
        self.write_table("all.csv", "token,note", ((token, "x" * 600) for token in tokens))
        self.write_table("few.csv", "who,n,m", ((tokens[i], "n", "m") for i in (100, 10_120, 20_140, 30_160)))
        self.expect_keys("few.csv all.csv", "--on who=token", 4)
