// The compiled form of an output row's projection, aggregation and formatting: a list of instructions, each of which
// writes a literal and then a value computed from the source rows. row_formatter.hpp interprets it.
#pragma once

#include "kernels/core/aggregate/aggregate_state.hpp"
#include "kernels/core/join/key_group.hpp"
#include "kernels/core/output/escaping.hpp"

namespace tenon {

enum class OutputOpcode : std::uint8_t {
  Coalesce,         // the fields of the first operand whose input has a source row
  UnionColumn,      // the fields of the row's only input; there is one operand per input
  SourceIndicator,  // for each operand whose input has a source row, its field or else its name, joined by '+'
  ChangeKind,       // added, removed or changed
  ChangedColumns,   // the names of the columns that differ
  // Aggregates over the key run of their only operand.
  RowCount,
  ValueCount,
  Sum,
  PartialSum,  // the state of a sum, for a Sum or Mean of a later stage with ValueKind::PartialSum
  Mean,
  Min,
  Max,
  First,
  Last,
  List,
};

struct Operand {
  std::uint32_t input = 0;
  FieldGroupRange range;
  OffsetRange name;
};

struct OutputInstruction {
  OutputOpcode opcode = OutputOpcode::Coalesce;
  OffsetRange before;
  OffsetRange operands;
  std::uint32_t field_count = 1;
  std::uint32_t column = 0;  // index in the result, for error messages
  OffsetRange fill;          // the escaped text of all its fields, written if no operand has a source row
  ParseOptions parse_options;
  OffsetRange prefix;                   // the key prefix to restore if the field is read from a prefix-compressed key
  std::uint32_t accumulator_index = 0;  // index among an encoded row's sum accumulators
};

struct OutputProgram {
  EscapeStyle style = EscapeStyle::Delimited;
  Dialect stored;                 // of the fields in encoded rows
  bool needs_reescaping = false;  // stored fields cannot be copied verbatim
  OffsetRange delimiter;
  OffsetRange row_end;
  OffsetRange null_padding;  // the escaped text that replaces kNullPaddingByte
  std::uint32_t input_count = 0;

  ByteSpan text;
  Span<const OutputInstruction> instructions;
  Span<const Operand> operands;
  Span<const ComparedColumn> compared;

  template <class Visitor>
  void visit_spans(Visitor&& visit) {
    visit(text), visit(instructions), visit(operands), visit(compared);
  }
};

/// The reason why a row could not be formatted.
struct WriteError {
  enum class Kind : std::uint8_t { None, Unwritable, SumTooLong, MixedCurrencies };

  Kind kind = Kind::None;
  std::uint32_t column = 0;
};

TENON_INLINE ByteSpan get_operand_fields(const OutputProgram& program, const OutputInstruction& instruction,
                                         EncodedRow row) {
  return row.get_fields(program.operands[instruction.operands.begin].range);
}

/// Returns the state of a Sum, PartialSum or Mean instruction for one row, whose value the scan has checked.
TENON_INLINE SumState make_sum_state(const OutputProgram& program, const OutputInstruction& instruction,
                                     EncodedRow row) {
  const ByteSpan raw = get_operand_fields(program, instruction, row);
  if (instruction.parse_options.kind == ValueKind::PartialSum) return parse_partial_sum(raw);
  Decimal value;
  const Field field = decode_stored_field(raw);
  const ParseStatus status = parse_value(program.stored, field, instruction.parse_options, program.text, value);
  if (status == ParseStatus::Value) return SumState::from_value(value);
  if (status > ParseStatus::TooLong) return {};
  return parse_sum_state(trim_whitespace(field.text), instruction.parse_options.number);
}

/// Returns the state of a Min or Max instruction for one row.
TENON_INLINE MinMaxState make_min_max_state(const OutputProgram& program, const OutputInstruction& instruction,
                                            EncodedRow row) {
  const NumberFormat& format = instruction.parse_options.number;
  const ByteSpan raw = get_operand_fields(program, instruction, row);
  const Field field = decode_stored_field(raw);
  Decimal value;
  const ParseStatus status = parse_value(program.stored, field, instruction.parse_options, program.text, value);
  if (status > ParseStatus::OutOfRange) return {};
  const Currency currency =
      status == ParseStatus::Value ? Currency{kNoCurrency} : scan_amount(trim_whitespace(field.text), format).currency;
  return {value, raw, currency == kNoCurrency ? format.currency : currency};
}

TENON_INLINE bool has_value(const OutputProgram& program, const OutputInstruction& instruction, EncodedRow row) {
  Field field = decode_stored_field(get_operand_fields(program, instruction, row));
  field.text = trim_whitespace(field.text);
  return !is_null_field(program.stored, field, program.text[instruction.parse_options.nulls]) &&
         !(instruction.parse_options.has_null_words && is_null_word(field.text));
}

/// Aggregates a key run in one thread. A back end that precomputes aggregates gives format_row its own such type.
struct SerialAggregator {
  TENON_INLINE static std::uint64_t count_rows(const KeyRun& run) { return run.count; }

  TENON_INLINE static std::uint64_t count_values(const OutputProgram& program, const OutputInstruction& instruction,
                                                 const KeyRun& run) {
    std::uint64_t values = 0;
    for (std::uint64_t i = 0; i < run.count; ++i) values += has_value(program, instruction, run.rows[i]) ? 1 : 0;
    return values;
  }

  /// Fast path: values of up to eight digits and one scale are added in 64 bits.
  TENON_INLINE static SumState compute_sum(const OutputProgram& program, const OutputInstruction& instruction,
                                           const KeyRun& run) {
    const FieldGroupRange range = program.operands[instruction.operands.begin].range;
    const bool plain = instruction.parse_options.kind == ValueKind::Number &&
                       instruction.parse_options.nulls.size == 0 && run.count >> 32 == 0;
    const char point = instruction.parse_options.number.point;
    SumState sum;
    std::uint64_t positive_sum = 0;
    std::uint64_t count = 0;
    int common = 0;
    for (std::uint64_t i = 0; i < run.count; ++i) {
      std::uint64_t magnitude = 0;
      int scale = 0;
      if (plain && parse_short_decimal(run.rows[i].get_fields(range), point, magnitude, scale) &&
          (scale == common || count == 0)) {
        positive_sum += magnitude;
        ++count;
        common = scale;
      } else {
        sum.add(make_sum_state(program, instruction, run.rows[i]));
      }
    }
    const SumState short_sum = SumState::from_short(positive_sum, 0, count, common);
    return sum.count == 0 ? short_sum : sum.merge(short_sum);
  }

  TENON_INLINE static MinMaxState compute_min_max(const OutputProgram& program, const OutputInstruction& instruction,
                                                  const KeyRun& run) {
    MinMaxState best;
    for (std::uint64_t i = 0; i < run.count; ++i) {
      best = best.merge(make_min_max_state(program, instruction, run.rows[i]), instruction.opcode == OutputOpcode::Max);
    }
    return best;
  }
};

}  // namespace tenon
