#include <algorithm>

#include "tests/engine/random_job.hpp"

namespace tenon::test {
namespace {

using StringList = std::vector<std::string>;

/// Groups of values that some key option makes equal, and boundary cases of the key encodings.
const std::vector<StringList> kKeyFamilies = {
    {"7", "007", "7.0", "7e0", " 7", "7\u00A0", "+7", "７", "70e-1"},
    {"0", "-0", "0.00", "-1", "-7", "-255", "-256", "255", "256", "65536", "-1.5", "1.5", "0.015"},
    {"999999999999999999", "1000000000000000000", "-999999999999999999", "1000000000000000001", "12345678"},
    {"", " ", "\\N", "nil", "#N/A"},
    {"a", "A", "ab", "aB", "Ａ", "a b", "b", "a\x01", "a\x02", std::string("a\0b", 3)},
    {"café", "cafe\u0301", "CAFÉ", "CAFE\u0301", "Straße", "STRASSE", "北京", "\u3000北京", "北"},
    {"2024-03-04", "2024/3/4", "04.03.2024", "03.04.2024", "4 Mar 2024", "2024-04-03"},
    {"a,b", "a\"b", "\"", "a\nb", "a\r\nb", "a;b", "a|b", "a\tb"},
    {"12", "\u200B12", "\u202D12\u202C", "12\n", "=\"12\"", "=\"012\"", "012", "\uFEFFab", "=\"ab\"", "=\"\""},
    {"TXN-17", "TXN17", "txn 17", "#012", "cafe", "Tromsø", "Tromso", "北，京", "-", "?"},
    {"abcdef", "abcdefg", "abcdefgh", "abcdefghi", "abcdefghijklmno", "abcdefghijklmnop"},
};

const StringList kNumbers = {"1",  "2",   "-3", "10",    "0.5", "-0.25", "1.10", "9007199254740993",
                             "07", "1e3", "0",  "25e-2", "",    "\\N",   " 4 "};
// Whether a null word is null depends on the rest of its column, so they occur only among numbers.
const std::vector<StringList> kFormattedNumbers = {
    {"$1,234.50", "-$1.80", "(12.00)", "5.00-", "$7", "−3", "15%", "７", "1'000.25", "12,34,567.5", "NA", "nan", ""},
    {"1.234,50 €", "9,50", "-0,25", "(2,5 EUR)", "3", "12,5%", "N/A", ""},
};
const StringList kMonthFirstTimes = {"1/13/2024",
                                     "1/13/2024 3:04 PM",
                                     "1/13/2024 12:00 AM",
                                     "12/31/2023 23:59:59",
                                     "Jan 14, 2024",
                                     "2024-01-13T15:04:00",
                                     ""};
const StringList kPlainTexts = {"x", "y", "Zoë", "", "上海", "1.10", "nil", "a b", "\\N", "9", "10"};
const StringList kSpecialTexts = {"p,q",  "say \"hi\"", "\"",  "two\nlines", "r\r\nn",
                                  "c\rr", " pad ",      "p;q", "p|q",        "p\tq"};

StringList make_keys(RandomGenerator& rng, std::size_t count) {
  const std::string prefix = rng.choose<std::string>(
      {"", "", "k", "https://example.org/catalogue/item/", std::string(rng.choose({190, 245, 300}), 'w')});
  const std::size_t spread = rng.choose({1, 1, 37, 1'000'003});
  StringList keys;
  for (std::size_t i = 0; i < count; ++i) keys.push_back(prefix + std::to_string(rng.next_below(2 * count) * spread));
  for (std::size_t families = rng.next_below(4); families > 0; --families) {
    for (const std::string& word : rng.choose(kKeyFamilies)) keys.push_back(word);
  }
  return keys;
}

std::string make_random_field(const ValueDomain& domain, const std::string& column, RandomGenerator& rng) {
  if (column == "k") return domain.keys[rng.has_chance_one_in(20) ? 0 : rng.next_below(domain.keys.size())];
  if (column == "j")
    return rng.has_chance_one_in(6) ? rng.choose(domain.keys) : rng.choose<std::string>({"1", "1", "2", "p", ""});
  if (column == "n") return rng.choose(domain.numbers);
  if (column == "t") return rng.choose(domain.times);
  if (column != "x") return column + std::to_string(rng.next_below(50));
  if (rng.has_chance_one_in(25)) return std::string(150 + rng.next_below(200), 'L');
  return rng.choose(domain.plain || rng.has_chance_one_in(2) ? kPlainTexts : kSpecialTexts);
}

/// The dialect and irregularities of one generated file.
struct FileStyle {
  std::string delimiter;
  StringList line_ends;
  bool quote_all = false;
  bool has_irregular_rows = false;
  Ragged ragged = Ragged::Stop;

  std::string format_line(const StringList& fields, RandomGenerator& rng) const {
    return oracle::format_csv_row(fields, delimiter, quote_all) + rng.choose(line_ends);
  }
};

std::string format_row_lines(const FileStyle& style, oracle::Table& table, StringList& row, RandomGenerator& rng) {
  if (!style.has_irregular_rows || !rng.has_chance_one_in(6)) return style.format_line(row, rng);
  if (rng.has_chance_one_in(2))
    return rng.choose<std::string>({"", " ", style.delimiter}) + "\r\n" + style.format_line(row, rng);
  if (style.ragged == Ragged::Pad && row.back().size() < 3) {
    row.back().clear();
    return style.format_line({row.begin(), row.end() - 1}, rng);
  }
  ++table.rejected;
  const StringList bad = style.ragged == Ragged::Skip ? StringList(rng.choose({2, 9}), "bad") : table.columns;
  std::string text = style.format_line(row, rng);
  return text + style.format_line(bad, rng);
}

}  // namespace

ValueDomain::ValueDomain(RandomGenerator& rng, std::size_t row_limit, bool allows_formats)
    : max_row_count(std::min<std::size_t>(row_limit, rng.choose({3, 8, 20, 20, 60, 250}))),
      plain(rng.has_chance_one_in(3)) {
  keys = make_keys(rng, 1 + max_row_count / rng.choose({1, 2, 4}));
  times = rng.has_chance_one_in(2)
              ? StringList{"1", "2", "2.0", "2.5", "-3", "10", "0", "86400", "1e1", ""}
              : StringList{"2024-02-28",           "2024-02-29",          "2024-03-01T00:00:00",
                           "2024-03-01",           "2024-02-29 23:59:59", "2024-03-01T01:00:00+01:00",
                           "2024-03-01T00:00:02Z", "1999-12-31",          ""};
  numbers = allows_formats && !plain && rng.has_chance_one_in(2) ? rng.choose(kFormattedNumbers) : kNumbers;
  has_month_first_times = allows_formats && !plain && rng.has_chance_one_in(4);
  if (has_month_first_times) times = kMonthFirstTimes;
  has_date_keys = std::ranges::contains(keys, "04.03.2024");
}

oracle::Table make_random_table(const ValueDomain& domain, const std::string& own, RandomGenerator& rng) {
  oracle::Table table{{"k", "j", "n", "t", "x", own}};
  for (std::size_t i = rng.has_chance_one_in(3) ? 0 : table.columns.size(); i > 1; --i) {
    std::swap(table.columns[i - 1], table.columns[rng.next_below(i)]);
  }
  table.rows.resize(rng.has_chance_one_in(25) ? 0 : 1 + rng.next_below(domain.max_row_count));
  for (StringList& row : table.rows) {
    for (const std::string& column : table.columns) row.push_back(make_random_field(domain, column, rng));
  }
  if (rng.has_chance_one_in(8)) std::ranges::sort(table.rows);
  return table;
}

void write_with_random_dialect(oracle::Table& table, Input& input, FileContents& files, RandomGenerator& rng) {
  const FileStyle style{rng.choose<std::string>({",", ",", ",", "\t", ";", "|", "::"}),
                        rng.choose<StringList>({{"\n"}, {"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n", "\r"}}),
                        rng.has_chance_one_in(5), rng.has_chance_one_in(3),
                        rng.choose({Ragged::Pad, Ragged::Stop, Ragged::Skip})};
  input.read.delimiter = style.delimiter == "\t" ? "tab" : style.delimiter;
  input.read.header = true;
  input.read.skip = 0;
  input.read.ragged = style.ragged;
  if (rng.has_chance_one_in(6)) input.read.comment = "//";
  if (rng.has_chance_one_in(6)) input.read.skip_footer = 1;
  const std::size_t parts = rng.has_chance_one_in(6) ? 3 : 1;
  input.path = parts == 1 ? input.name + ".csv" : input.name;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::string path = parts == 1 ? input.path : input.path + "/" + std::to_string(part) + ".csv";
    std::string text = (rng.has_chance_one_in(8) ? "\uFEFF" : "") + style.format_line(table.columns, rng);
    for (std::size_t row_index = table.rows.size() * part / parts; row_index < table.rows.size() * (part + 1) / parts;
         ++row_index) {
      if (input.read.comment && rng.has_chance_one_in(4)) text += "//" + style.delimiter + "\"open\r\n";
      text += format_row_lines(style, table, table.rows[row_index], rng);
      if (input.read.file_column) table.rows[row_index].push_back(path);
    }
    if (input.read.skip_footer) text += "\"Page 1" + rng.choose(style.line_ends);
    if (rng.has_chance_one_in(4)) text.resize(text.find_last_not_of("\r\n") + 1);
    files[path] = text;
  }
  if (input.read.file_column) table.columns.push_back(*input.read.file_column);
}

}  // namespace tenon::test
