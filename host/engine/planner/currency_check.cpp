#include "host/engine/planner/currency_check.hpp"

#include <unordered_map>

#include "host/engine/diagnostics/value_errors.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/planner/planner_context.hpp"
#include "host/io/column_names.hpp"
#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t kCurrencyScanBytes = 1 << 20;

struct ScannedAmount {
  Currency currency;
  std::string_view key;  // normalized
  ByteSpan text;
  const TableFile& file;
  std::uint64_t line;
};

/// Calls `callback` with each amount that names a currency, until it returns false.
void for_each_amount(const Table& table, const LogicalNode& scan, const KeyExpressions& key, const ScanTypeCheck& check,
                     const std::function<bool(const ScannedAmount&)>& callback) {
  StagePlan stage{.inputs = {make_stage_input(scan)}};
  stage.inputs[0].checks.clear();
  for (const KeyExpression& column : key)
    stage.inputs[0].key.push_back(bind_key_to_column(column, column.source.refs[0].column));
  stage.layout = make_layout(stage, {}, {});
  UnicodeNormalizer normalizer;
  Buffer<char> encoded_key;
  for (const TextSample& sample : sample_text(table, kCurrencyScanBytes, 1)) {
    const TableFile& file = table.files[sample.file];
    const ConstPtr<ScanSpec> spec = compile_scan_spec(stage, 0, file, ~std::uint32_t{0});
    RowExtent extent{};
    for (std::uint64_t line = file.lines_before + 1; extent.next_offset < sample.text.size();
         line += extent.line_count) {
      extent = find_row_extent(file.dialect, make_span(sample.text), extent.next_offset);
      ScalarFieldReader fields(spec->dialect, extent.row);
      if ((validate_row(*spec, {extent.row, line}, fields, false, false, normalizer) & kDropIssueMask) != 0) continue;
      const ByteSpan text = trim_whitespace(get_column_field(*spec, fields, file.get_field_index(check.column)).text);
      const NumberText amount = scan_amount(text, check.value_format.options.number);
      if (!amount.valid || amount.currency == kNoCurrency) continue;
      encoded_key.reset(0);
      Writer sink(encoded_key);
      for (const KeyColumnSpec& column : spec->key)
        encode_key_column(column, spec->dialect, spec->text, get_column_field(*spec, fields, column.column), normalizer,
                          sink);
      sink.finish();
      if (!callback({amount.currency, to_string_view(make_span(encoded_key)), text, file, line})) return;
    }
  }
}

}  // namespace

Currency find_first_currency(const Table& table, const LogicalNode& scan, const ScanTypeCheck& check) {
  Currency first = kNoCurrency;
  for_each_amount(table, scan, {}, check, [&](const ScannedAmount& amount) {
    first = amount.currency;
    return false;
  });
  return first;
}

void require_one_currency_per_key(const Table& table, const LogicalNode& scan, const KeyExpressions& key,
                                  const ScanTypeCheck& check) {
  std::unordered_map<std::string, Currency> currencies;
  for_each_amount(table, scan, key, check, [&](const ScannedAmount& amount) {
    Currency& currency = currencies[std::string(amount.key)];
    currency = merge_currencies(currency, amount.currency);
    if (currency != kMixedCurrencies) return true;
    Message message = format_currency_mismatch(to_string_view(amount.text), table.columns[check.column])
                          .with_location(amount.file.path, amount.line);
    message.input = make_stage_input(scan).input;
    throw Error(Status::Failed, std::move(message));
  });
}

}  // namespace tenon
