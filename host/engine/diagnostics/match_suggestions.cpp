#include "host/engine/diagnostics/match_suggestions.hpp"

#include <bit>
#include <cmath>
#include <format>
#include <numeric>
#include <unordered_map>

#include "host/engine/common/row_sample.hpp"
#include "host/engine/enum_names.hpp"
#include "kernels/common/hash.hpp"

namespace tenon {
namespace {

/// Inputs of up to kSmallBytes in total are read completely. Larger ones are sampled by 1/256 of their size, clamped to
/// [kSmallBytes, kLargeBytes].
constexpr std::uint64_t kSmallBytes = 256 << 10;
constexpr std::uint64_t kLargeBytes = 4 << 20;
constexpr std::uint64_t kSampleDivisor = 256;

/// The key hashes of the sampled rows, per stage input. A null key that cannot match has hash 0.
using Hashes = std::vector<std::vector<std::uint64_t>>;

/// Properties of the sampled keys that determine which relaxed comparisons can change the result.
struct KeyFeatures {
  bool capitals = false;
  bool not_ascii = false;
  bool punctuation = false;
  bool digits = false;  // a text part starts like a number or a date
  bool has_null = false;
};

void collect_key_features(ByteSpan key, KeyFeatures& features) {
  for (std::size_t index = 0; index < key.size;) {
    const unsigned type_code = to_byte(key[index++]);
    if (type_code == kTextTypeCode) {
      const ByteSpan text{key.data + index, strlen(key.data + index)};
      unsigned high = 0;
      for (const char c : text) high |= to_byte(c), features.capitals |= c != to_ascii_lower(c);
      features.not_ascii |= high >= 0x80;
      features.punctuation = features.punctuation || has_ascii_punctuation(text);
      DateTime time;
      features.digits = features.digits || is_amount_in_any_format(text) ||
                        parse_date_time(text, DateOrder::None, time) != ParseStatus::Malformed;
      index += text.size + 1;
    } else if (type_code == kNegativeDecimalTypeCode || type_code == kPositiveDecimalTypeCode) {
      features = {true, true, true, true, features.has_null};
      return;
    } else if (type_code > kPositiveDecimalTypeCode && type_code < kTextTypeCode) {
      index += type_code < kIntegerTypeCode ? kIntegerTypeCode - type_code : type_code - kIntegerTypeCode;
    }
  }
}

/// A key option that can be tried on the sample.
struct KeyOption {
  std::string_view name;
  bool KeyColumnSpec::* member;
  bool can_have_effect;
  std::uint64_t gained_rows = 0;
};

/// Returns a hash of the bytes of `key` that does not depend on their order.
std::uint64_t hash_unordered_bytes(ByteSpan key) {
  std::uint64_t sum = 0;
  for (const char c : key) sum += multiply_fold(to_byte(c) ^ 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93);
  return sum;
}

/// Open-addressing hash table of each key's input count and row count.
class KeyCounts {
 public:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t inputs = 0;
    std::uint32_t last_input = 0;
    std::uint32_t rows = 0;
  };

  explicit KeyCounts(std::span<const std::vector<std::uint64_t>> hashes) {
    std::size_t rows = 0;
    for (const auto& input : hashes) rows += input.size();
    entries_.resize(std::bit_ceil(2 * rows + 1));
    for (std::uint32_t input = 0; input < hashes.size(); ++input) {
      for (const std::uint64_t hash : hashes[input]) add(hash, input);
    }
  }

  Entry& operator[](std::uint64_t hash) {
    std::size_t index = hash & (entries_.size() - 1);
    while (entries_[index].rows != 0 && entries_[index].hash != hash) index = (index + 1) & (entries_.size() - 1);
    return entries_[index];
  }

  std::uint64_t distinct = 0;
  std::uint64_t singles = 0;

 private:
  void add(std::uint64_t hash, std::uint32_t input) {
    Entry& entry = (*this)[hash];
    if (hash == 0) return;
    distinct += entry.rows == 0 ? 1 : 0;
    singles += entry.rows == 0 ? 1 : entry.rows == 1 ? ~std::uint64_t{0} : 0;
    entry = {hash, entry.inputs + (entry.rows == 0 || entry.last_input != input ? 1 : 0), input, entry.rows + 1};
  }

  std::vector<Entry> entries_;
};

class SuggestionFinder {
 public:
  SuggestionFinder(const StagePlan& stage, const Tables& tables, bool has_all_rows, CancellationToken cancel,
                   JobStats& stats)
      : cancel_(cancel),
        stats_(stats),
        joins_(stage.reduce.reduce_kind == ReduceKind::Join),
        strict_(stage),
        exact_(has_all_rows) {
    std::uint64_t bytes = 0;
    for (const StageInput& input : strict_.inputs) bytes += tables[*input.input]->get_data_size();
    const std::uint64_t bytes_per_input =
        std::clamp(bytes / kSampleDivisor, kSmallBytes, kLargeBytes) / strict_.inputs.size();
    for (const StageInput& input : strict_.inputs) {
      const Table& table = *tables[*input.input];
      samples_.emplace_back(table, 64, bytes <= kSmallBytes ? kSmallBytes : bytes_per_input,
                            128 + table.columns.size());
      exact_ = exact_ && samples_.back().get_fraction() == 1;
    }
  }

  void run() {
    KeyFeatures features;
    hashes_ = hash_keys(strict_, &features);
    std::vector<KeyOption> options = {
        {"--ignore-case", &KeyColumnSpec::ignore_case, features.capitals || features.not_ascii},
        {"--ignore-width", &KeyColumnSpec::ignore_width, features.not_ascii},
        {"--ignore-accents", &KeyColumnSpec::ignore_accents, features.not_ascii},
        {"--ignore-punctuation", &KeyColumnSpec::ignore_punctuation, features.punctuation || features.not_ascii},
        {"--numeric", &KeyColumnSpec::numeric, features.digits}};
    const KeyColumnSpec& part = strict_.inputs[0].key[0].part;
    std::erase_if(options, [&](const KeyOption& option) { return !option.can_have_effect || part.*option.member; });
    try_options(std::move(options));
    if (features.digits) try_dates();
    if (features.has_null && !strict_.reduce.match_nulls && strict_.inputs[0].key.size() > 1) {
      StagePlan loose = strict_;
      loose.reduce.match_nulls = true;
      add_suggestion({"--match-nulls", count_gained_rows(hash_keys(loose))}, "--match-nulls");
    }
  }

 private:
  Hashes hash_keys(const StagePlan& stage, KeyFeatures* features = nullptr) const {
    Hashes hashes(stage.inputs.size());
    for (std::uint32_t i = 0; i < stage.inputs.size(); ++i) {
      cancel_.throw_if_cancelled();
      samples_[i].for_each_row(stage, i, [&](EncodedRow row) {
        const bool matches =
            !row.has_null_key() || stage.reduce.match_nulls || stage.reduce.reduce_kind == ReduceKind::Aggregate;
        hashes[i].push_back(matches ? hash_key(row.get_key()) | std::uint64_t{1} << 63 : 0);
        if (features == nullptr) return;
        features->has_null |= row.has_null_key();
        collect_key_features(row.get_key(), *features);
      });
    }
    return hashes;
  }

  /// Returns the probability that a row's match is in the sample of the given input, by the Good-Turing estimator.
  double estimate_coverage(std::size_t input) const {
    const KeyCounts counts({&hashes_[input], 1});
    const double singles =
        static_cast<double>(counts.singles) / static_cast<double>(std::max<std::size_t>(hashes_[input].size(), 1));
    return 1 - singles * (1 - samples_[input].get_fraction());
  }

  /// Returns how many more rows of one input would match, or how many groups would merge, with the relaxed key hashes.
  /// The count is independent of the join type: a row counts if its key occurs in more inputs than before.
  std::uint64_t count_gained_rows(const Hashes& loose) {
    if (loose == hashes_) return 0;
    if (!before_) before_.emplace(hashes_);
    KeyCounts after(loose);
    if (!joins_) {
      const std::uint64_t merged = before_->distinct - std::min(before_->distinct, after.distinct);
      return strict_.reduce.reduce_kind == ReduceKind::Aggregate || after.distinct <= before_->distinct ? merged : 0;
    }
    double max_row_count = 0;
    for (std::size_t input = 0; input < loose.size(); ++input) {
      double rows = 0;
      for (std::size_t row = 0; row < loose[input].size(); ++row) {
        rows += after[loose[input][row]].inputs > std::max<std::uint32_t>(1, (*before_)[hashes_[input][row]].inputs)
                    ? 1
                    : 0;
      }
      if (rows > 0)
        max_row_count =
            std::max(max_row_count, rows / samples_[input].get_fraction() / estimate_coverage(input == 0 ? 1 : 0));
    }
    return static_cast<std::uint64_t>(std::llround(max_row_count));
  }

  Hashes hash_keys_with_options(std::span<const KeyOption> options) const {
    StagePlan loose = strict_;
    for (StageInput& input : loose.inputs) {
      for (KeyColumn& key : input.key) {
        for (const KeyOption& option : options) key.part.*option.member = true;
      }
    }
    return hash_keys(loose);
  }

  /// Returns true if `loose` merges keys that differ only in the position of a separator, such as 1/11/2024 and
  /// 11/1/2024. The punctuation of such keys is significant.
  bool merges_moved_separators(const Hashes& loose) const {
    std::unordered_map<std::uint64_t, std::uint64_t> strict_hashes;
    std::size_t row = 0;
    bool has_conflict = false;
    for (std::uint32_t input = 0; input < loose.size(); ++input, row = 0) {
      samples_[input].for_each_row(strict_, input, [&](EncodedRow encoded) {
        const std::uint64_t hash = hashes_[input][row];
        const std::uint64_t group = loose[input][row++] + hash_unordered_bytes(encoded.get_key());
        has_conflict |= strict_hashes.try_emplace(group, hash).first->second != hash;
      });
    }
    return has_conflict;
  }

  /// Suggests each option that gains rows, and the best pair that gains more than its two options do separately.
  void try_options(std::vector<KeyOption> options) {
    // Usually no option helps, which one pass with all of them shows.
    if (options.size() > 1 && count_gained_rows(hash_keys_with_options(options)) == 0) return;
    for (KeyOption& option : options) {
      const Hashes loose = hash_keys_with_options({&option, 1});
      option.gained_rows = count_gained_rows(loose);
      option.can_have_effect = option.member != &KeyColumnSpec::ignore_punctuation || option.gained_rows == 0 ||
                               !merges_moved_separators(loose);
      if (option.can_have_effect)
        add_suggestion({std::string(option.name), option.gained_rows}, std::string(option.name));
    }
    std::erase_if(options, [](const KeyOption& option) { return !option.can_have_effect; });
    MatchSuggestion best;
    for (std::size_t first = 0; first < options.size(); ++first) {
      for (const KeyOption& second : std::span(options).subspan(first + 1)) {
        const std::uint64_t rows = count_gained_rows(hash_keys_with_options(std::array{options[first], second}));
        if (rows > std::max(best.rows, options[first].gained_rows + second.gained_rows))
          best = {std::format("{} {}", options[first].name, second.name), rows};
      }
    }
    add_suggestion(best, best.option);
  }

  Hashes hash_keys_with_dates(DateOrder order) const {
    StagePlan loose = strict_;
    for (StageInput& input : loose.inputs) {
      for (KeyColumn& key : input.key) {
        ParseOptions& options = key.value_format.edit().options;
        options.kind = ValueKind::Time;
        if (options.date_order == DateOrder::None) options.date_order = order;
      }
    }
    return hash_keys(loose);
  }

  /// Chooses for each input the date order that parses the most keys. On a tie, both dmy and mdy
  /// are evaluated.
  void try_dates() {
    const std::array orders{DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy};
    std::array<Hashes, 3> read{Hashes{}, hash_keys_with_dates(orders[1]), hash_keys_with_dates(orders[2])};
    read[0] = hash_keys_with_dates(orders[0]);
    MatchSuggestion best{"--dates"};
    for (const std::array<std::size_t, 3> preference : {std::array<std::size_t, 3>{1, 2, 0}, {2, 1, 0}}) {
      MatchSuggestion suggestion{"--dates"};
      Hashes loose;
      for (std::size_t input = 0; input < hashes_.size(); ++input) {
        const auto changed = [&](std::size_t order) {
          return std::inner_product(hashes_[input].begin(), hashes_[input].end(), read[order][input].begin(),
                                    std::uint64_t{0}, std::plus{}, std::not_equal_to{});
        };
        const std::size_t order = *std::ranges::max_element(preference, {}, changed);
        const DateOrder given = strict_.inputs[input].key[0].value_format->options.date_order;
        suggestion.dates.emplace_back(
            to_string(given != DateOrder::None ? given : orders[changed(order) == 0 ? 0 : order]));
        loose.push_back(read[order][input]);
      }
      suggestion.rows = count_gained_rows(loose);
      if (suggestion.rows > best.rows) best = suggestion;
    }
    add_suggestion(best, best.rows == 0 ? "" : format_dates_options(best.dates));
  }

  std::string format_dates_options(const std::vector<std::string>& orders) const {
    if (std::ranges::count(orders, orders[0]) == std::ssize(orders)) return "--dates " + orders[0];
    std::string options;
    for (std::size_t input = 0; input < orders.size(); ++input) {
      options += (input == 0 ? "--dates " : " --dates ") + std::to_string(strict_.inputs[input].row_id_input + 1) +
                 ":" + orders[input];
    }
    return options;
  }

  void add_suggestion(MatchSuggestion suggestion, const std::string& options) {
    if (suggestion.rows == 0) return;
    suggestion.exact = exact_;
    const bool one = suggestion.rows == 1;
    const char* sentence =
        joins_ ? (!exact_ ? "about {} more rows would match with {}, judging by a sample"
                  : one   ? "{} more row would match with {}"
                          : "{} more rows would match with {}")
               : (!exact_ ? "at least {} of the keys would merge with others with {}, judging by a sample"
                  : one   ? "{} key would merge with another with {}"
                          : "{} keys would merge with others with {}");
    Message warning = Message(sentence, suggestion.rows, options).with_suggested_option(suggestion.option);
    stats_.add_suggestion(std::move(suggestion), std::move(warning));
  }

  const CancellationToken cancel_;
  JobStats& stats_;
  const bool joins_;
  const StagePlan& strict_;
  bool exact_;
  std::vector<RowSample> samples_;
  Hashes hashes_;
  std::optional<KeyCounts> before_;
};

}  // namespace

void find_match_suggestions(const StagePlan& stage, const Tables& tables, bool has_all_rows, CancellationToken cancel,
                            JobStats& stats) {
  SuggestionFinder(stage, tables, has_all_rows, cancel, stats).run();
}

}  // namespace tenon
