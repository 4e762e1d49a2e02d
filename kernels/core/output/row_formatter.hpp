// Interprets an OutputProgram for one output row. `source_rows.of(input)` is that input's run in the row, with a count
// of 0 if it has none, and `source_rows.any()` is any run that is present.
#pragma once

#include "kernels/core/output/output_program.hpp"

namespace tenon {

/// Writes `count` stored fields in the program's escape style. Returns how many were written, which is fewer on an
/// error.
template <class Sink>
TENON_HOST_DEVICE std::uint32_t reescape_fields(const OutputProgram& program, ByteSpan fields, std::uint32_t count,
                                                Sink& sink) {
  const ByteSpan delimiter = program.text[program.delimiter];
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i > 0) sink.append(delimiter);
    const Field field =
        decode_stored_field(count == 1 ? fields : take_stored_field(fields, program.stored.delimiter_bytes[0]));
    const auto for_each = [&](auto&& callback) { for_each_byte(program.stored, field, callback); };
    if (field.text.size == 1 && field.text[0] == kNullPaddingByte) {
      sink.append(program.text[program.null_padding]);
    } else if (!write_value(program.style, delimiter, field.has_escapes ? ByteSpan{} : field.text, for_each, sink)) {
      return i;
    }
  }
  return count;
}

/// The parts of a value that is a list: SourceIndicator, ChangeKind, ChangedColumns or List.
template <class SourceRows>
struct ValueParts {
  const OutputProgram& program;
  const OutputInstruction& instruction;
  const SourceRows& source_rows;

  /// Sets `part` to the first part at or after candidate `index`, and advances `index` past it. Returns false if there
  /// is none. It is not inlined on the device, since write_value iterates over the parts in several places.
  TENON_OUTLINED bool find_next(std::uint64_t& index, Field& part) const {
    const Span<const Operand> operands = program.operands[instruction.operands];
    if (instruction.opcode == OutputOpcode::List) {
      for (const KeyRun run = source_rows.of(operands[0].input); index < run.count;) {
        const EncodedRow row = run.rows[index++];
        if (!has_value(program, instruction, row)) continue;
        part = decode_stored_field(get_operand_fields(program, instruction, row));
        return true;
      }
      return false;
    }
    if (instruction.opcode == OutputOpcode::SourceIndicator) {
      while (index < operands.size) {
        const Operand& operand = operands[index++];
        const KeyRun run = source_rows.of(operand.input);
        if (run.count == 0) continue;
        part = operand.range.field_group_count == 0 ? Field{program.text[operand.name]}
                                                    : decode_stored_field(run.rows[0].get_fields(operand.range));
        return true;
      }
      return false;
    }
    const KeyRun before = source_rows.of(0);
    const KeyRun after = source_rows.of(1);
    if (instruction.opcode == OutputOpcode::ChangeKind) {
      // The operands hold the names of the three kinds of change.
      part = Field{program.text[operands[before.count == 0 ? 0 : after.count == 0 ? 1 : 2].name]};
      return index++ == 0;
    }
    while (before.count != 0 && after.count != 0 && index < program.compared.size) {
      const ComparedColumn& column = program.compared[index++];
      if (!column.is_changed(before.rows[0], after.rows[0])) continue;
      part = Field{program.text[column.name]};
      return true;
    }
    return false;
  }
};

/// Writes `parts` as one value, with `separator` between them.
template <class SourceRows, class Sink>
TENON_HOST_DEVICE bool write_joined(const ValueParts<SourceRows>& parts, char separator, Sink& sink) {
  const OutputProgram& program = parts.program;
  Field first_part;
  Field second_part;
  std::uint64_t next_index = 0;
  const bool is_contiguous =
      parts.find_next(next_index, first_part) && !first_part.has_escapes && !parts.find_next(next_index, second_part);
  const auto for_each = [&](auto&& callback) {
    Field part;
    bool is_first = true;
    for (std::uint64_t index = 0; parts.find_next(index, part); is_first = false) {
      if (!is_first) callback(separator);
      for_each_byte(program.stored, part, callback);
    }
  };
  return write_value(program.style, program.text[program.delimiter], is_contiguous ? first_part.text : ByteSpan{},
                     for_each, sink);
}

template <class Aggregator, class Sink>
TENON_HOST_DEVICE WriteError::Kind write_aggregate(const OutputProgram& program, const OutputInstruction& instruction,
                                                   const KeyRun& run, const Aggregator& aggregator, Sink& sink) {
  const auto outcome = [](bool written) { return written ? WriteError::Kind::None : WriteError::Kind::Unwritable; };
  const auto text = [&](ByteSpan value) {
    if (!program.needs_reescaping) return sink.append(value), outcome(true);  // a number contains no stored delimiter
    return outcome(write_text(program.style, program.text[program.delimiter], value, sink));
  };
  const auto whole = [&](UInt128 value) {
    if (program.needs_reescaping || value >= kWriteDigitsLimit) return text(DigitString(value).get_text());
    return write_digits(static_cast<std::uint64_t>(value), sink), outcome(true);
  };
  const auto field = [&](ByteSpan raw) {
    if (!program.needs_reescaping && !raw.empty()) return sink.append(raw), outcome(true);
    return outcome(reescape_fields(program, raw, 1, sink) == 1);
  };
  switch (instruction.opcode) {
    case OutputOpcode::RowCount: return whole(aggregator.count_rows(run));
    case OutputOpcode::ValueCount: return whole(aggregator.count_values(program, instruction, run));
    case OutputOpcode::Sum:
    case OutputOpcode::PartialSum:
    case OutputOpcode::Mean: {
      const SumState sum = aggregator.compute_sum(program, instruction, run);
      if (sum.count == 0) return WriteError::Kind::None;
      const Currency currency = instruction.parse_options.number.currency;
      if (instruction.opcode == OutputOpcode::PartialSum)
        return write_partial_sum(sum, currency, sink), WriteError::Kind::None;
      if (sum.is_short()) {
        const std::uint64_t positive = sum.positive_sum.limbs[0];
        const std::uint64_t negative = sum.negative_sum.limbs[0];
        if (instruction.opcode == OutputOpcode::Sum && sum.scale == 0 && positive >= negative)
          return whole(positive - negative);
      } else if (sum.get_currency(currency) == kMixedCurrencies) {
        return WriteError::Kind::MixedCurrencies;
      } else if (sum.has_overflowed()) {
        return WriteError::Kind::SumTooLong;
      }
      return text(SumFormatter(sum, instruction.opcode == OutputOpcode::Mean).get_text());
    }
    case OutputOpcode::Min:
    case OutputOpcode::Max: {
      const MinMaxState state = aggregator.compute_min_max(program, instruction, run);
      return state.currency == kMixedCurrencies ? WriteError::Kind::MixedCurrencies : field(state.field);
    }
    default:
      for (std::uint64_t i = 0; i < run.count; ++i) {
        const EncodedRow row = run.rows[instruction.opcode == OutputOpcode::First ? i : run.count - 1 - i];
        if (has_value(program, instruction, row)) return field(get_operand_fields(program, instruction, row));
      }
      return WriteError::Kind::None;
  }
}

/// Executes an instruction that computes its value instead of copying it.
template <class SourceRows, class Aggregator, class Sink>
TENON_HOST_DEVICE WriteError::Kind write_computed_value(const OutputProgram& program,
                                                        const OutputInstruction& instruction,
                                                        const SourceRows& source_rows, const Aggregator& aggregator,
                                                        Sink& sink) {
  if (instruction.opcode >= OutputOpcode::RowCount) {
    const KeyRun run = source_rows.of(program.operands[instruction.operands.begin].input);
    if (run.count == 0) return sink.append(program.text[instruction.fill]), WriteError::Kind::None;
    if (instruction.opcode != OutputOpcode::List) return write_aggregate(program, instruction, run, aggregator, sink);
  }
  const bool written = write_joined(ValueParts<SourceRows>{program, instruction, source_rows},
                                    instruction.opcode == OutputOpcode::SourceIndicator ? '+' : ';', sink);
  return written ? WriteError::Kind::None : WriteError::Kind::Unwritable;
}

/// The stored fields that a Coalesce or UnionColumn instruction copies.
struct SourceFields {
  ByteSpan fields;  // null if no operand has a source row
  bool lacks_prefix = false;

  SourceFields() = default;
  TENON_INLINE SourceFields(EncodedRow row, const FieldGroupRange& range)
      : fields(row.get_fields(range)), lacks_prefix(range.is_key_field && row.is_shortened_key(fields)) {}
};

template <class SourceRows>
TENON_INLINE SourceFields get_source_fields(const OutputProgram& program, const OutputInstruction& instruction,
                                            const SourceRows& source_rows) {
  const Span<const Operand> operands = program.operands[instruction.operands];
  if (instruction.opcode == OutputOpcode::UnionColumn) {
    const KeyRun run = source_rows.any();
    const FieldGroupRange& range = operands[run.input].range;
    return range.field_group_count == 0 ? SourceFields{} : SourceFields{run.rows[0], range};
  }
  for (const Operand& operand : operands) {
    const KeyRun run = source_rows.of(operand.input);
    if (run.count != 0) return {run.rows[0], operand.range};
  }
  return {};
}

/// The aggregator type for a program that satisfies is_copy_only. Its formatter is compiled without aggregation and
/// escaping code.
struct CopyOnly {};

/// Returns true if every instruction copies stored fields verbatim.
inline bool is_copy_only(const OutputProgram& program) {
  for (const OutputInstruction& instruction : program.instructions) {
    if (instruction.opcode > OutputOpcode::UnionColumn) return false;
  }
  return !program.needs_reescaping;
}

/// Writes an instruction's fields, without the literal before them.
template <class SourceRows, class Aggregator, class Sink>
TENON_INLINE WriteError write_instruction(const OutputProgram& program, const OutputInstruction& instruction,
                                          const SourceRows& source_rows, const Aggregator& aggregator, Sink& sink) {
  constexpr bool kCopyOnly = std::is_same_v<Aggregator, CopyOnly>;
  if constexpr (!kCopyOnly) {
    if (instruction.opcode > OutputOpcode::UnionColumn) {
      return {call_with_sink_copy(sink,
                                  [&](Sink& copy) {
                                    return write_computed_value(program, instruction, source_rows, aggregator, copy);
                                  }),
              instruction.column};
    }
  }
  const SourceFields source = get_source_fields(program, instruction, source_rows);
  if (const ByteSpan fields = source.fields; fields.data == nullptr) {
    sink.append(program.text[instruction.fill]);
  } else if (kCopyOnly || !program.needs_reescaping) {
    if (source.lacks_prefix) sink.append(program.text[instruction.prefix]);
    sink.append(fields);
  } else if constexpr (!kCopyOnly) {
    const std::uint32_t written = call_with_sink_copy(
        sink, [&](Sink& copy) { return reescape_fields(program, fields, instruction.field_count, copy); });
    if (written != instruction.field_count) return {WriteError::Kind::Unwritable, instruction.column + written};
  }
  return {};
}

template <class SourceRows, class Aggregator, class Sink>
TENON_INLINE WriteError format_row(const OutputProgram& program, const SourceRows& source_rows,
                                   const Aggregator& aggregator, Sink& sink) {
  for (const OutputInstruction& instruction : program.instructions) {
    if (instruction.before.size != 0) sink.append(program.text[instruction.before]);
    const WriteError error = write_instruction(program, instruction, source_rows, aggregator, sink);
    if (error.kind != WriteError::Kind::None) return error;
  }
  sink.append(program.text[program.row_end]);
  return {};
}

}  // namespace tenon
