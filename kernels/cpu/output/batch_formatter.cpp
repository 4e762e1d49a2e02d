// Fields are located one instruction at a time for the whole batch, so that the loads of different rows overlap. They
// are then copied one row at a time.
#include "kernels/cpu/output/batch_formatter.hpp"

#include "kernels/core/output/row_formatter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/output/batch_formatter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/byte_mask-inl.hpp"

#ifndef TENON_BATCH_FORMATTER_ONCE
#define TENON_BATCH_FORMATTER_ONCE
namespace tenon::cpu {

struct BatchFormatter::FormatBatch {
  const OutputProgram& program;
  std::span<CopyInstruction> operations;
  const EncodedRow* source_rows;
  std::size_t stride;
  std::size_t rows;
  bool single_source;
  FieldBytes* field_bytes;  // row-major
};

namespace {

/// The maximum input count for which the text of every subset of inputs is cached.
constexpr std::uint32_t kMaxPresenceInputs = 6;

/// The source rows of one output row, as the row formatter takes them.
struct BatchRow {
  const EncodedRow* first;
  std::size_t stride;
  bool single_source;

  TENON_INLINE BatchRow(const BatchFormatter::FormatBatch& batch, std::size_t row)
      : first(batch.source_rows + row), stride(batch.stride), single_source(batch.single_source) {}

  TENON_INLINE KeyRun of(std::uint32_t input) const {
    const EncodedRow* source_row = single_source ? first : first + input * stride;
    return {source_row, (single_source ? source_row->get_input() == input : source_row->data != nullptr) ? 1U : 0U,
            input, false};
  }

  TENON_INLINE KeyRun any() const {
    std::uint32_t input = single_source ? first->get_input() : 0;
    while (of(input).count == 0) ++input;
    return of(input);
  }

  /// Returns an index that identifies the set of inputs in the row.
  std::size_t get_presence_mask(std::uint32_t inputs) const {
    if (single_source) return first->get_input();
    std::size_t set = 0;
    for (std::uint32_t input = 0; input < inputs; ++input) set |= of(input).count << input;
    return set;
  }
};

/// Writes an instruction's value and the literal after it with the generic formatter.
HWY_NOINLINE WriteError write_generic(const BatchFormatter::FormatBatch& batch,
                                      const BatchFormatter::CopyInstruction& operation, std::size_t row, Writer& sink) {
  const WriteError error =
      write_instruction(batch.program, *operation.instruction, BatchRow(batch, row), SerialAggregator{}, sink);
  sink.append(operation.after);
  return error;
}

/// Runs the generic formatter once per set of inputs, and caches the text.
void resolve_by_presence(const BatchFormatter::FormatBatch& batch, BatchFormatter::CopyInstruction& operation,
                         BatchFormatter::FieldBytes* field_bytes) {
  for (std::size_t row = 0; row < batch.rows; ++row, field_bytes += batch.operations.size()) {
    const BatchRow source_rows(batch, row);
    std::optional<std::string>& cached_text =
        operation.cached_text[source_rows.get_presence_mask(batch.program.input_count)];
    *field_bytes = {};
    if (!cached_text) {
      Buffer<char> text;
      Writer sink(text);
      if (write_instruction(batch.program, *operation.instruction, source_rows, SerialAggregator{}, sink).kind !=
          WriteError::Kind::None)
        continue;
      cached_text.emplace(text.data(), sink.position()).append(kPadding, '\0');
    }
    *field_bytes = {cached_text->data(), cached_text->size() - kPadding};
  }
}

}  // namespace
}  // namespace tenon::cpu
#endif

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

using FormatBatch = BatchFormatter::FormatBatch;
using FieldBytes = BatchFormatter::FieldBytes;
using CopyInstruction = BatchFormatter::CopyInstruction;

/// Returns true if the output style may change `fields`. A stored field that contains a delimiter or a line end is
/// quoted, so the test for quotes covers those.
HWY_INLINE bool may_need_escaping(EscapeStyle style, char delimiter, ByteSpan fields) {
  BitMask starts = 1;
  for (std::size_t offset = 0;; offset += 64) {
    const char* block = fields.data + offset;
    BitMask marks = find_bytes_equal(block, kNullPaddingByte);
    if (style != EscapeStyle::Delimited) marks |= find_bytes_equal(block, '"');
    if (style == EscapeStyle::Json) marks |= find_bytes_equal(block, '\\') | find_bytes_in_range(block, 0, 0x1F);
    if (style == EscapeStyle::Excel) {
      const BitMask delimiters =
          find_bytes_equal(block, delimiter) | find_bytes_equal(block, ';') | find_bytes_equal(block, ',');
      marks |= (delimiters << 1 | starts) &
               (find_bytes_equal(block, '=') | find_bytes_equal(block, '@') | find_bytes_equal(block, '+') |
                find_bytes_equal(block, '-') | find_bytes_equal(block, '\t') | find_bytes_equal(block, '\xEF'));
      starts = delimiters >> 63;
    }
    if (fields.size - offset <= 64) return (marks & make_low_mask(fields.size - offset)) != 0;
    if (marks != 0) return true;
  }
}

template <bool kReescape>
HWY_INLINE void resolve_fields(const FormatBatch& batch, const CopyInstruction& operation, FieldBytes* field_bytes) {
  const OutputProgram& program = batch.program;
  const EscapeStyle style = program.style;
  const char delimiter = program.stored.delimiter_bytes[0];
  const FieldGroupRange range = operation.range;
  const ByteSpan fill = program.text[operation.instruction->fill];
  const EncodedRow* source_rows = batch.source_rows + operation.column * batch.stride;
  const std::size_t operations = batch.operations.size();
  for (std::size_t row = 0, rows = batch.rows; row < rows; ++row, field_bytes += operations) {
    const EncodedRow encoded_row = source_rows[row];
    ByteSpan fields;
    if (HWY_LIKELY(encoded_row.data != nullptr && range.field_group_count != 0)) {
      fields = encoded_row.get_fields(range);
    } else if (fields = get_source_fields(program, *operation.instruction, BatchRow(batch, row)).fields;
               fields.data == nullptr) {
      *field_bytes = fill;
      continue;
    }
    field_bytes->data = kReescape && may_need_escaping(style, delimiter, fields) ? nullptr : fields.data;
    field_bytes->size = fields.size;
  }
}

/// Returns true if the output style may change any stored field of the rows in the operation's source column.
HWY_NOINLINE bool may_any_need_escaping(const FormatBatch& batch, const CopyInstruction& operation) {
  const FieldGroupRange all{0, operation.range.field_group_count - 1, operation.range.field_group_count};
  const Span<const EncodedRow> source_rows{batch.source_rows + operation.column * batch.stride, batch.rows};
  for (const EncodedRow encoded_row : source_rows) {
    if (encoded_row.data != nullptr &&
        may_need_escaping(batch.program.style, batch.program.stored.delimiter_bytes[0], encoded_row.get_fields(all)))
      return true;
  }
  return false;
}

/// `unchanged` is true if the fields are known to need no escaping.
HWY_NOINLINE void resolve_instruction(const FormatBatch& batch, CopyInstruction& operation, bool unchanged,
                                      FieldBytes* field_bytes) {
  const OutputProgram& program = batch.program;
  const std::size_t operations = batch.operations.size();
  const bool same_delimiter = program.style >= EscapeStyle::Json ||
                              is_equal_text(program.text[program.delimiter], program.stored.get_delimiter());
  if (operation.is_prefix) {
    const ByteSpan prefix = program.text[operation.instruction->prefix];
    for (std::size_t row = 0; row < batch.rows; ++row)
      field_bytes[row * operations] = prefix.first(
          get_source_fields(program, *operation.instruction, BatchRow(batch, row)).lacks_prefix ? prefix.size : 0);
  } else if (operation.depends_on_presence_only) {
    resolve_by_presence(batch, operation, field_bytes);
  } else if (operation.instruction->opcode > OutputOpcode::UnionColumn || !same_delimiter) {
    for (std::size_t row = 0; row < batch.rows; ++row) field_bytes[row * operations] = {};
  } else {
    program.needs_reescaping && !unchanged ? resolve_fields<true>(batch, operation, field_bytes)
                                           : resolve_fields<false>(batch, operation, field_bytes);
  }
}

/// Without `kLiterals`, no literal precedes the first instruction and exactly one byte follows each.
template <bool kLiterals>
HWY_NOINLINE WriteResult write_rows(const FormatBatch& batch, ByteSpan before, std::uint64_t last_position,
                                    Buffer<char>& out) {
  const std::span<const CopyInstruction> operations = batch.operations;
  const std::size_t rows = batch.rows;
  const FieldBytes* field_bytes = batch.field_bytes;
  Writer sink(out);
  std::size_t row = 0;
  for (std::uint64_t begin = sink.position(); row < rows && (begin < last_position || row == 0); ++row) {
    if (kLiterals) sink.append(before);
    for (const CopyInstruction& operation : operations) {
      const ByteSpan text = *field_bytes++;
      if (HWY_UNLIKELY(text.data == nullptr)) {
        const WriteError error = call_with_sink_copy(
            sink, [&](Writer& copy) HWY_ATTR { return write_generic(batch, operation, row, copy); });
        if (error.kind != WriteError::Kind::None) return sink.rewind(begin), sink.finish(), WriteResult{row, error};
      } else if (kLiterals) {
        sink.append(text);
        sink.append(operation.after);
      } else {
        const char after = operation.after[0];
        char* destination = sink.take(text.size + 1);
        copy_padded(destination, text.data, text.size);
        destination[text.size] = after;
      }
    }
    begin = sink.position();
  }
  sink.finish();
  return {row};
}

WriteResult format_rows_batch(const FormatBatch& batch, std::uint64_t last_position, Buffer<char>& out) {
  const OutputProgram& program = batch.program;
  // Adjacent instructions that read the same input share one escaping check of its rows.
  const auto reads_single_input = [](const CopyInstruction& operation) {
    return operation.range.field_group_count != 0 && !operation.range.is_key_field &&
           operation.instruction->operands.size == 1;
  };
  bool unchanged = false;
  for (std::size_t i = 0; i < batch.operations.size(); ++i) {
    CopyInstruction& operation = batch.operations[i];
    const auto reads_same_input = [&](std::size_t j) {
      return j < batch.operations.size() && reads_single_input(batch.operations[j]) &&
             batch.operations[j].column == operation.column;
    };
    if (!reads_same_input(i) || !reads_same_input(i - 1))
      unchanged = program.needs_reescaping && reads_same_input(i) && reads_same_input(i + 1) &&
                  !may_any_need_escaping(batch, operation);
    resolve_instruction(batch, operation, unchanged, batch.field_bytes + i);
  }
  const ByteSpan before = program.text[program.instructions.empty() ? program.row_end : program.instructions[0].before];
  const bool has_only_delimiters =
      before.empty() &&
      std::ranges::all_of(batch.operations, [](const CopyInstruction& m) { return m.after.size == 1; });
  return (has_only_delimiters ? write_rows<false> : write_rows<true>)(batch, before, last_position, out);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

HWY_EXPORT(format_rows_batch);

/// The approximate number of fields or source rows in a batch, chosen to fit the L1 cache.
constexpr std::size_t kBatchFields = 512;

BatchFormatter::CopyInstruction make_copy_instruction(const OutputProgram& program,
                                                      const OutputInstruction& instruction, bool single_source) {
  const Span<const Operand> operands = program.operands[instruction.operands];
  BatchFormatter::CopyInstruction operation{
      &instruction,
      program.text[&instruction + 1 == program.instructions.end() ? program.row_end : (&instruction + 1)->before]};
  const auto has_first_range = [&](const Operand& operand) { return operand.range == operands[0].range; };
  const bool own = instruction.opcode == OutputOpcode::UnionColumn && std::ranges::all_of(operands, has_first_range);
  if (!operands.empty() &&
      ((instruction.opcode == OutputOpcode::Coalesce && (!single_source || program.input_count == 1)) ||
       (own && single_source))) {
    operation.column = single_source ? 0 : operands[0].input;
    operation.range = operands[0].range;
  }
  const auto is_name = [](const Operand& operand) { return operand.range.field_group_count == 0; };
  const bool names = instruction.opcode == OutputOpcode::ChangeKind ||
                     (instruction.opcode == OutputOpcode::SourceIndicator && std::ranges::all_of(operands, is_name));
  operation.depends_on_presence_only = names && (single_source || program.input_count <= kMaxPresenceInputs);
  if (operation.depends_on_presence_only)
    operation.cached_text.resize(single_source ? program.input_count : std::size_t{1} << program.input_count);
  return operation;
}

}  // namespace

BatchFormatter::BatchFormatter(const OutputProgram& program, bool single_source, std::uint64_t bytes, Buffer<char>& out)
    : program_(program), single_source_(single_source), out_(out), last_position_(saturating_add(out.size(), bytes)) {
  const std::size_t columns = std::max<std::size_t>(2, single_source ? 0 : program.input_count);
  operations_.reserve(program.instructions.size);
  for (const OutputInstruction& instruction : program.instructions) {
    if (instruction.prefix.size != 0)
      operations_.push_back({.instruction = &instruction, .after = program.text.first(0), .is_prefix = true});
    operations_.push_back(make_copy_instruction(program, instruction, single_source));
  }
  capacity_ = kBatchFields / std::max(columns, operations_.size()) + 1;
  source_rows_.reset(columns * get_stride());
  field_bytes_.reset(operations_.size() * capacity_);
}

bool BatchFormatter::format_batch(std::size_t rows) {
  const FormatBatch batch{program_, operations_,    source_rows_.data(), get_stride(),
                          rows,     single_source_, field_bytes_.data()};
  const WriteResult written = HWY_DYNAMIC_DISPATCH(format_rows_batch)(batch, last_position_, out_);
  result_ = {result_.row_count + written.row_count, written.error};
  return written.row_count == rows && out_.size() < last_position_;
}

}  // namespace tenon::cpu
#endif
