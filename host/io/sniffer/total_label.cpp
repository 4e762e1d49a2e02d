#include "host/io/sniffer/total_label.hpp"

#include <algorithm>
#include <array>

#include "host/io/column_names.hpp"
#include "host/io/sniffer/decoration.hpp"

namespace tenon::io {
namespace {

constexpr auto kTotalStems = std::to_array<std::string_view>(
    {"tota",   "toplam", "sum", "somm", "soma", "gesamt", "ergebnis", "celkem", "razem", "yhteens", "sszesen",
     "jumlah", "тог",    "ТОГ", "сего", "СЕГО", "计",     "計",       "계",     "汇总",  "彙總"});

/// Words that may stand alone, or before or after the name of a group. Of two that start or end alike, the longer
/// comes first.
constexpr auto kTotalWords = std::to_array<std::string_view>(
    {"sub total", "sous total",    "subtotal", "subtotals", "subtotale", "subtotaal", "total",
     "totals",    "totale",        "totali",   "totaal",    "totalt",    "totaux",    "totales",
     "summe",     "zwischensumme", "gesamt",   "ergebnis",  "summa",     "celkem",    "razem",
     "toplam",    "toplamı",       "yhteensä", "összesen",  "итого",     "итог",      "всего"});

/// Words that label a total only when they stand alone, unlike those in `Dim Sum` or `Somme Valley`.
constexpr auto kBareTotalWords = std::to_array<std::string_view>(
    {"sum", "suma", "somme", "somma", "soma", "jumlah", "gesamtsumme", "gesamtergebnis", "teilergebnis", "insgesamt",
     "endsumme", "eindtotaal", "totalsumma", "delsumma", "подытог", "grandtotal", "计", "計", "계"});

/// Words of scripts that put no space before them, and often one inside them.
constexpr auto kUnspacedTotalWords = std::to_array<std::string_view>(
    {"合计", "总计", "小计", "共计", "汇总", "合計", "總計", "総計", "小計", "集計", "彙總", "합계", "소계", "총계"});

/// With one of these, a label still names no group.
constexpr auto kTotalModifiers =
    std::to_array<std::string_view>({"grand", "overall", "general", "général", "generale", "geral", "gran", "genel",
                                     "ara", "complessivo", "общий", "総", "总", "總", "총"});

/// A quick test that no label fails.
bool may_hold_total_label(std::string_view text) {
  static constexpr auto kStartsStem = [] {
    std::array<bool, 256> starts{};
    for (const std::string_view stem : kTotalStems) starts[static_cast<unsigned char>(stem[0])] = true;
    return starts;
  }();
  for (std::size_t i = 0; i < text.size() && text.size() <= kMaxTotalLabelBytes; ++i) {
    const auto is_here = [&](std::string_view stem) {
      return std::ranges::equal(text.substr(i, stem.size()), stem, {}, to_ascii_lower);
    };
    if (kStartsStem[to_byte(to_ascii_lower(text[i]))] && std::ranges::any_of(kTotalStems, is_here)) return true;
  }
  return false;
}

/// Without what reports put around a label, as in `** State (EUR): **`.
std::string_view strip_label(std::string_view field) {
  constexpr std::string_view kDecoration = " *-=_:.[]<>";
  if (!field.starts_with('(')) field = field.substr(0, min_value(field.find('('), field.find("（")));
  if (field.ends_with("：")) field.remove_suffix(3);
  field.remove_prefix(min_value(field.find_first_not_of(kDecoration), field.size()));
  return trim_view(field.substr(0, field.find_last_not_of(kDecoration) + 1));
}

/// Stripped, without case, and with a space for each no-break space, underscore, hyphen or colon.
std::string fold_label(std::string_view field) {
  std::string text = normalize_column_name(strip_label(trim_view(field)));
  for (std::size_t i = text.find("\u00A0"); i != text.npos; i = text.find("\u00A0", i)) text.replace(i, 2, " ");
  std::ranges::replace_if(text, [](char c) { return c == '_' || c == '-' || c == ':'; }, ' ');
  return text;
}

TotalLabel make_label(TotalLabel::Form form, std::string_view word, std::string_view group) {
  group = strip_label(group);
  if (group.empty() || std::ranges::contains(kTotalModifiers, group)) return {TotalLabel::Form::Bare, word};
  return {form, word, std::string(group)};
}

std::optional<TotalLabel> parse_unspaced_label(std::string_view text) {
  for (const std::string_view word : kUnspacedTotalWords) {
    if (!text.ends_with(word.substr(3))) continue;
    const std::string_view rest = trim_view(text.substr(0, text.size() - 3));
    if (rest.ends_with(word.substr(0, 3)))
      return make_label(TotalLabel::Form::Suffix, word, rest.substr(0, rest.size() - 3));
  }
  return std::nullopt;
}

}  // namespace

bool TotalLabel::matches_any_field(std::span<const std::string_view> fields) const {
  return std::ranges::any_of(fields, [&](std::string_view field) {
    if (field.empty() || field.size() > kMaxTotalLabelBytes || get_valid_utf8_size(make_span(field)) != field.size())
      return false;
    const std::string name = fold_label(field);
    return !name.empty() && (group == name || group.ends_with(' ' + name));
  });
}

std::optional<TotalLabel> parse_total_label(std::string_view field) {
  if (!may_hold_total_label(field) || get_valid_utf8_size(make_span(field)) != field.size()) return std::nullopt;
  const std::string text = fold_label(field);
  if (const auto* word = std::ranges::find(kBareTotalWords, text); word != kBareTotalWords.end())
    return TotalLabel{TotalLabel::Form::Bare, *word};
  const auto is_boundary = [&](std::size_t index) { return index >= text.size() || text[index] == ' '; };
  for (const std::string_view word : kTotalWords) {
    if (text.ends_with(word) && is_boundary(text.size() - word.size() - 1))
      return make_label(TotalLabel::Form::Suffix, word, std::string_view(text).substr(0, text.size() - word.size()));
    if (text.starts_with(word) && is_boundary(word.size()))
      return make_label(TotalLabel::Form::Prefix, word, std::string_view(text).substr(word.size()));
  }
  if (text.starts_with("sum of "))
    return make_label(TotalLabel::Form::Prefix, "sum of", std::string_view(text).substr(7));
  return parse_unspaced_label(text);
}

std::span<const std::string_view> get_total_label_stems() { return kTotalStems; }

}  // namespace tenon::io
