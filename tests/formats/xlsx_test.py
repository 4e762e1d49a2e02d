"""Workbooks that openpyxl and LibreOffice write, and Tenon's as they read them."""

import csv
import shutil
import subprocess
import unittest
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
from command import EDGE_CASE_ROWS, HERE, CommandTest, write_csv
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.cell_range import MultiCellRange

LIBREOFFICE = HERE / "libreoffice.xlsx"


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def write_parts(rows, strings="", prefix="", opening="", trailer="", rename=str, **other_parts):
    """A workbook with XML that openpyxl does not write."""
    sheet = f'{opening}<worksheet xmlns:x="main"><sheetData>{rows}</sheetData>{trailer}</worksheet>'
    if prefix:
        sheet = sheet.replace("<", f"<{prefix}").replace(f"<{prefix}/", f"</{prefix}")
    parts = {"xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": f"<sst>{strings}</sst>"}
    parts |= {f"xl/{name}.xml": text for name, text in other_parts.items()}
    with zipfile.ZipFile(LIBREOFFICE) as base, zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as made:
        for name in base.namelist():
            made.writestr(rename(name), parts.get(name) or base.read(name))


def make_row(*cells):
    return "<row>" + "".join(cell if cell.startswith("<") else f"<c><v>{cell}</v></c>" for cell in cells) + "</row>"


class Reading(CommandTest):
    def read_values(self, values, epoch=None):
        """Each value is given alone, or with its number format."""
        book = workbook([["n", "x"]])
        book.epoch = epoch or book.epoch
        for n, value in enumerate(values):
            book.active.append([n, value[0] if isinstance(value, tuple) else value])
            if isinstance(value, tuple):
                book.active.cell(n + 2, 2).number_format = value[1]
        book.save("t.xlsx")
        return [row[1] for row in self.read_rows("t.xlsx")[1:]]

    def test_all_sheets_are_one_table(self):
        book = workbook([["id", "n"], ["a", 1]])
        book.active.title = "Jan"
        book.create_sheet("Empty")
        february = book.create_sheet("Feb")
        for row in (["n", "id"], [2, "b"]):
            february.append(row)
        book.save("t.xlsx")
        expected = [["id", "n", "month"], ["a", "1", "Jan"], ["b", "2", "Feb"]]
        self.assertEqual(self.read_rows("t.xlsx", "--sheet", "*", "--file-column", "month"), expected)
        book.create_sheet("Notes").append(["author", "day"])
        book.save("t.xlsx")
        self.assert_rejected('sheet "Notes".*this file has the columns', "t.xlsx", "--sheet", "*")

    def test_text_stays_exact(self):
        texts = ["007", "1234567890123456789", " a, b ", 'two\n"lines"', "<東京>", "#N/A"]
        self.assertEqual(self.read_values(texts), texts)

    def test_numbers_keep_their_value_and_leading_zeros(self):
        values = [7, -1.1, 1e-5, True, (0.125, "0%"), (1234.567, '#,##0.00 "days"'), (5, "[Red]0.00;\\-0")]
        self.assertEqual(self.read_values(values), ["7", "-1.1", "0.00001", "TRUE", "0.125", "1234.567", "5"])
        padded = [(7, "000"), (12345, "000"), (-7.5, "00.0"), (1234567, "000\\-00\\-0000"), (42, '"No. "0000')]
        self.assertEqual(self.read_values(padded), ["007", "12345", "-07.5", "001-23-4567", "No. 0042"])

    def test_dates_are_iso_8601_in_both_systems(self):
        values = [date(2024, 2, 29), datetime(2024, 3, 1, 9, 30, 15), time(23, 59), timedelta(hours=36)]
        values += [(datetime(2024, 3, 1, 12), "mm-dd-yy"), (date(1950, 1, 2), '[$-804]yyyy"年"m"月"d"日"')]
        expected = ["2024-02-29", "2024-03-01T09:30:15", "23:59:00", "36:00:00", "2024-03-01T12:00:00", "1950-01-02"]
        self.assertEqual(self.read_values(values), expected)
        self.assertEqual(self.read_values(values, CALENDAR_MAC_1904), expected)
        self.assertEqual(self.read_values([(59, "d/m/y"), (61, "d/m/y")]), ["1900-02-28", "1900-03-01"])

    def test_conditional_and_optional_digit_formats_keep_leading_zeros(self):
        postal = "[<=999]000;[<=9999]000\\-00;000\\-0000"
        values = [(7, postal), (600001, postal), (612345678, '0#" "##" "##" "##" "##'), (5, "0#"), (5, "#0")]
        values += [(2500000, '[>=1000000]0.0,,"M";0'), (0.5, "[<1]h:mm;d/m/y"), (45351, "[<1]h:mm;d/m/y")]
        expected = ["007", "060-0001", "06 12 34 56 78", "05", "5", "2500000", "12:00:00", "2024-02-29"]
        self.assertEqual(self.read_values(values), expected)

    def test_a_merged_cell_is_in_each_row_and_is_aggregated_once(self):
        rows = [["North, East", "a", 10], [None, "b"], [None, "c", 1]] * 4000
        book = workbook([["region", "item", "fee\n(per\norder)"], *rows])
        ranges = [f"A{n}:A{n + 2}" for n in range(2, 12002, 3)] + [f"C{n}:C{n + 1}" for n in range(2, 12002, 3)]
        book.active.merged_cells = MultiCellRange(ranges)
        book.save("t.xlsx")
        expected = [["North, East", "a", "10"], ["North, East", "b", "10"], ["North, East", "c", "1"]] * 4000
        self.assertEqual(self.read_rows("t.xlsx")[1:], expected)
        totals = self.run_tenon("group", "--on", "region", "--sum", "3", "--count", "t.xlsx", "--header", "yes")
        self.assertEqual(totals[1:], [["North, East", "44000", "12000"]])
        self.run_tenon("group", "--on", "3", "--sum", "3", "t.xlsx", "--header", "yes")
        self.assertRegex(self.stderr, "warning: .*is a key, so its merged cells")

    def test_a_row_that_has_only_merged_cells_is_blank(self):
        book = workbook([["id", "n"], ["a", 1], [], ["b", 2]])
        book.active.merged_cells = MultiCellRange("A2:A3 B2:B3")
        book.save("t.xlsx")
        self.assertEqual(self.read_rows("t.xlsx"), [["id", "n"], ["a", "1"], ["b", "2"]])

    def test_alternate_content_and_extensions_are_not_values(self):
        def alternate(choice, fallback):
            branches = f"<mc:Choice>{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>"
            return f"<mc:AlternateContent>{branches}</mc:AlternateContent>"

        styles = alternate("<xf/>", "<xf/>") + '<xf numFmtId="14"/><xf/>'
        row = make_row('<c s="1"><v>45351</v></c>', '<c s="2"><v>7</v><extLst><v>9</v><row>1</row></extLst></c>')
        controls = "<controls>" + "<from><xdr:row>1</xdr:row><row>2</row></from>" * 20_000 + "</controls>"
        write_parts(alternate(row, row) * 6000, trailer=controls, styles=f"<s><cellXfs>{styles}</cellXfs></s>")
        self.assertEqual(self.run_tenon("union", "t.xlsx", "--no-header"), [["2024-02-29", "7"]] * 6000)

    def test_an_inline_string_wins_and_part_names_may_have_backslashes(self):
        inline = "<is><t>1.</t></is>"
        cells = [f'<c t="inlineStr">{inner}</c>' for inner in (f"<v>1</v>{inline}", f"{inline}<v>1</v>")]
        write_parts(make_row(*cells), rename=lambda name: name.replace("/", "\\"))
        self.assertEqual(self.run_tenon("union", "t.xlsx", "--no-header"), [["1.", "1."]])

    def test_a_zero_is_no_value_if_the_workbook_asks_for_calculation(self):
        rows = make_row("1", "2") + make_row("0", "<c><f>A2*2</f><v>0</v></c>")
        write_parts(rows)
        self.assertEqual(self.run_tenon("union", "t.xlsx", "--no-header")[1], ["0", "0"])
        write_parts(rows, trailer='<sheetCalcPr fullCalcOnLoad="1"/>')
        self.assertEqual(self.run_tenon("union", "t.xlsx", "--no-header")[1], ["0", ""])
        self.assertEqual(self.run_tenon("group", "--sum", "1", "t.xlsx", "--no-header"), [["1"]])
        self.run_tenon("group", "--sum", "2", "t.xlsx", "--no-header", status=1)
        self.assertRegex(self.stderr, "error: t.xlsx: line 2: .*formula that was saved without its value")

    def test_hidden_rows_and_columns_are_read_and_counted(self):
        book = workbook([["id", "n"], ["a", 1], ["b", 2]])
        book.active.row_dimensions[2].hidden = book.active.row_dimensions[3].hidden = True
        book.active.column_dimensions["B"].hidden = book.active.column_dimensions["F"].hidden = True
        book.save("t.xlsx")
        self.assertEqual(len(self.read_rows("t.xlsx")), 3)
        self.assertIn("2 hidden rows, 1 hidden column,", self.stderr)

    def test_a_missing_column_names_the_sheet_that_has_it(self):
        book = workbook([["note"], ["see the next sheet"]])
        book.create_sheet("Empty")
        book.create_sheet("Sales").append(["id", "n"])
        book.save("t.xlsx")
        for option in ("--on", "--select"):
            self.assert_rejected('"id".*--sheet "Sales"', "t.xlsx", option, "id", status=2)

    def test_gaps_and_titles_are_as_in_a_text_file(self):
        workbook([["Stock, by town"], [], ["id", "x", "y"], [1], [], [2, None, "b"]]).save("t.xlsx")
        self.assertEqual(self.run_tenon("union", "t.xlsx"), [["id", "x", "y"], ["1", "", ""], ["2", "", "b"]])
        self.assertRegex(self.stderr, "warning: t.xlsx: line 1: .*title.*line 3")
        self.assertEqual(self.stderr.count("warning:"), 1)

    def test_a_table_may_start_anywhere(self):
        workbook([[], [None, None, "id", "x"], [None, None, None, 5]]).save("t.xlsx")
        self.assertEqual(self.read_rows("t.xlsx"), [["id", "x"], ["", "5"]])

    def test_a_cell_far_down_and_past_the_header_is_kept(self):
        workbook([["id", "x"], *([n, f"s{n}"] for n in range(9000)), [9000, "b", "note"]]).save("t.xlsx")
        expected = [["id", "x", "c3"], *([str(n), f"s{n}", ""] for n in range(9000)), ["9000", "b", "note"]]
        self.assertEqual(self.read_rows("t.xlsx"), expected)

    def test_the_first_visible_sheet_is_read_and_the_others_named(self):
        book = workbook([["old"], [1]])
        book.active.sheet_state = "hidden"
        book.create_sheet("Blank")
        for name in ("March", "2"):
            book.create_sheet(name).append([f"in {name}"])
        book.active = 2
        book.save("t.xlsx")
        self.assertEqual(self.run_tenon("union", "t.xlsx"), [["in March"]])
        self.assertRegex(self.stderr, 'only sheet "March" is read, not "Blank", "2", "Sheet"; .*--sheet')
        for sheet, first in (("march", "in March"), ("2", "in 2"), ("3", "in March"), ("Sheet", "old")):
            self.assertEqual(self.read_rows("t.xlsx", "--sheet", sheet)[0], [first])
        self.assert_rejected('no sheet "May"; the sheets are "Sheet", "Blank"', "t.xlsx", "--sheet", "May", status=2)

    def test_a_formula_with_no_value_is_warned_of(self):
        workbook([["id", "x"], [1, "=1+1"]]).save("t.xlsx")
        self.assertEqual(self.run_tenon("union", "t.xlsx")[1], ["1", ""])
        self.assertRegex(self.stderr, "warning: t.xlsx: line 2: a formula")

    def test_a_workbook_from_libreoffice_gives_its_computed_values(self):
        self.assertEqual(
            self.read_rows(LIBREOFFICE),
            [
                ["id", "zip", "day", "price", "double", "label", "check"],
                ["1234567890123456789", "00501", "2024-02-29", "1.1", "2.2", "東京!", "TRUE"],
                ["007", "90210", "2024-03-01T09:30:00", "", "0", "a, b!", "#DIV/0!"],
            ],
        )

    def test_other_writers_xml(self):
        strings = "<si><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si><si><t>a_x000D__x005F_x0041_</t></si>"
        header = '<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>row </t></is></c></row>'
        row = '<row><c><v>1.1000000000000001</v></c><c t="s"><v>1</v></c></row>'
        for prefix in ("", "x:"):
            write_parts(header + row * 20_000, strings, prefix)
            self.assertEqual(self.read_rows("t.xlsx"), [["東京", "row"]] + [["1.1", "a\r_x0041_"]] * 20_000)

    def test_what_cannot_be_read_says_why(self):
        for name, cause in (("t.xls", "old .xls"), ("t.xlsx", "protected by a password")):
            Path(name).write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
            self.assert_rejected(cause, name)
        Path("t.xlsx").write_text("id,x\n1,a\n")
        self.assert_rejected("not an .xlsx workbook", "t.xlsx")
        for rows in ("<row><c>", '<row><c t="s"><v>9</v></c></row>', '<row r="2"></row><row r="2"></row>'):
            write_parts(rows)
            self.assert_rejected("t.xlsx: invalid workbook", "t.xlsx")
        write_parts("", opening='<!DOCTYPE a [<!ENTITY b "c">]>')
        self.assert_rejected("DOCTYPE declaration", "t.xlsx")
        Path("t.xlsx").write_bytes(LIBREOFFICE.read_bytes()[:-100])
        self.assert_rejected("truncated", "t.xlsx")
        self.assert_rejected_without_converters("install .*libzip-dev", LIBREOFFICE)

    def test_one_that_inflates_past_the_limit_is_refused(self):
        write_parts('<row><c t="s"><v>0</v></c></row>' * 10_000, f"<si><t>{'a' * 30_000}</t></si>")
        self.assert_rejected("exceeds the limit of 256 MiB", "t.xlsx")


class Writing(CommandTest):
    def test_types_text_writes_text_cells_under_a_frozen_header(self):
        write_csv("t.csv", EDGE_CASE_ROWS)
        self.run_tenon("union", "t.csv", "--types", "text", "-o", "t.xlsx")
        sheet = openpyxl.load_workbook("t.xlsx").active
        self.assertEqual([[cell or "" for cell in row] for row in sheet.values], EDGE_CASE_ROWS)
        self.assertEqual({cell.data_type for row in sheet for cell in row if cell.value}, {"s"})
        self.assertEqual(sheet.freeze_panes, "A2")

    def test_what_xml_cannot_hold_comes_back(self):
        rows = [["id", "x"], *([str(n), "a\x01_x0041_\uffff"] for n in range(20_000))]
        write_csv("t.csv", rows)
        self.run_tenon("union", "t.csv", "-o", "t.xlsx")
        self.assertIsNone(zipfile.ZipFile("t.xlsx").testzip())
        self.assertEqual(self.read_rows("t.xlsx"), rows)

    def test_a_result_past_a_limit_is_refused_and_one_at_it_is_not(self):
        limits = (
            ("1,048,576 rows", 1_048_575, lambda n: "id\n" + "1\n" * n),
            ("16,384 columns", 16_384, lambda n: ",".join(["1"] * n) + "\n"),
            ("32,767 characters", 32_765, lambda n: "id,x\n1,😀" + "é" * n + "\n"),
        )
        for cause, limit, table in limits:
            Path("t.csv").write_text(table(limit + 1), encoding="utf-8")
            self.assert_rejected(cause, "t.csv", "-o", "t.xlsx")
            Path("t.csv").write_text(table(limit), encoding="utf-8")
            self.run_tenon("union", "t.csv", "-o", "t.xlsx")
            Path("t.xlsx").unlink()

    @unittest.skipUnless(shutil.which("soffice"), "LibreOffice is not installed")
    def test_libreoffice_reads_it_back(self):
        write_csv("in.csv", EDGE_CASE_ROWS)
        self.run_tenon("union", "in.csv", "-o", "t.xlsx")
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        convert = ["--headless", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "t.xlsx"]
        subprocess.run(["soffice", profile, *convert], check=True, capture_output=True, timeout=120)
        with Path("t.csv").open(newline="", encoding="utf-8") as file:
            # LibreOffice has one kind of line end in a cell.
            self.assertEqual(
                list(csv.reader(file)), [[cell.replace("\r", "") for cell in row] for row in EDGE_CASE_ROWS]
            )
