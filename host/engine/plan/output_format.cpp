#include "host/engine/plan/output_format.hpp"

#include "host/engine/plan/constant_pool.hpp"

namespace tenon {
namespace {

struct ProgramStorage {
  OutputProgram plan;
  StringPool pool;
  Buffer<OutputInstruction> instructions;
  Buffer<Operand> operands;
  Buffer<ComparedColumn> compared;
};

std::string escape_fill(const OutputFormat& format, const std::string& fill) {
  if (std::optional<std::string> text = format.escape_value(fill)) return *text;
  throw Error(Status::Usage, Message("--fill holds the delimiter or a line end, which --format hadoop cannot write"));
}

void add_instruction(const RowLayout& layout, std::span<const OutputColumn> outputs, const OutputFormat& format,
                     std::uint32_t column, std::string_view prefix, ProgramStorage& storage) {
  const OutputColumn& output = outputs[0];
  std::string fill;
  for (const OutputColumn& column_output : outputs) {
    fill += (&column_output == &output ? "" : format.delimiter) +
            escape_fill(format, column_output.details->fill.value_or(format.fill));
  }
  const bool has_key_field =
      !prefix.empty() && std::ranges::any_of(output.refs, [&](ColumnRef ref) { return layout.is_key_field(ref); });
  storage.instructions.push_back({.opcode = output.kind,
                                  .before = storage.pool.add(format.has_literals() ? format.literals[column]
                                                             : column == 0         ? ""
                                                                                   : format.delimiter),
                                  .operands = {static_cast<std::uint32_t>(storage.operands.size()),
                                               static_cast<std::uint32_t>(output.refs.size())},
                                  .field_count = static_cast<std::uint32_t>(outputs.size()),
                                  .column = column,
                                  .fill = storage.pool.add(fill),
                                  .parse_options = storage.pool.add(output.details->value_format),
                                  .prefix = storage.pool.add(has_key_field ? prefix : ""),
                                  .accumulator_index = layout.find_accumulator(output)});
  for (std::size_t i = 0; i < output.refs.size(); ++i) {
    const OffsetRange name =
        i < output.details->names.size() ? storage.pool.add(output.details->names[i]) : OffsetRange{};
    storage.operands.push_back({output.refs[i].input, layout.get_range(output.refs[i], outputs.size()), name});
  }
}

}  // namespace

char OutputFormat::get_stored_delimiter() const {
  const bool is_usable =
      delimiter.size() == 1 && std::string_view(",\t;|\1").find(delimiter[0]) != std::string_view::npos;
  return is_usable ? delimiter[0] : ',';
}

std::optional<std::string> OutputFormat::escape_value(std::string_view value) const {
  if (value.empty()) return "";
  Buffer<char> text;
  Writer sink(text);
  if (!write_text(style, make_span(delimiter), PaddedString(value).text(), sink)) return std::nullopt;
  sink.finish();
  return std::string(text.begin(), text.end());
}

std::string OutputFormat::format_row(std::span<const std::string> values) const {
  std::string text;
  for (const std::string& value : values) {
    const std::optional<std::string> field = escape_value(value);
    if (!field) {
      throw Error(Status::Failed,
                  Message("the column name {} holds the delimiter or a line end, which --format hadoop cannot write",
                          quote_value(value)));
    }
    text += (&value == values.data() ? "" : delimiter) + *field;
  }
  return text + row_end;
}

ConstPtr<OutputProgram> compile_output_program(const StagePlan& stage, std::span<const OutputColumn> outputs,
                                               const OutputFormat& format) {
  const RowLayout& layout = stage.layout;
  const auto storage = std::make_shared<ProgramStorage>();
  for (std::size_t column = 0, field_count = 0; column < outputs.size(); column += field_count) {
    field_count = format.has_literals() ? 1 : layout.count_adjacent_columns(outputs.subspan(column));
    add_instruction(layout, outputs.subspan(column, field_count), format, static_cast<std::uint32_t>(column),
                    stage.get_key_prefix(), *storage);
  }
  for (const DiffColumn& column : stage.compared) {
    storage->compared.push_back(
        {layout.get_range(column.before), layout.get_range(column.after), storage->pool.add(column.name)});
  }
  const bool has_null_padding =
      std::ranges::any_of(stage.inputs, [](const StageInput& input) { return input.fill == kNullPaddingText; });
  OutputProgram& program = storage->plan;
  program.style = format.style;
  program.stored.set_delimiter(std::string(1, layout.get_delimiter()));
  program.needs_reescaping = format.style != EscapeStyle::Delimited ||
                             format.delimiter != to_string_view(program.stored.get_delimiter()) ||
                             (has_null_padding && format.fill != kNullPaddingText);
  program.delimiter = storage->pool.add(format.delimiter);
  program.row_end = storage->pool.add(format.row_end);
  program.null_padding = storage->pool.add(escape_fill(format, format.fill));
  program.input_count = static_cast<std::uint32_t>(stage.inputs.size());
  program.text = storage->pool.text();
  program.instructions = make_span(storage->instructions);
  program.operands = make_span(storage->operands);
  program.compared = make_span(storage->compared);
  return alias_spec(storage);
}

}  // namespace tenon
