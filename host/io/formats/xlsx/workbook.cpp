#include "host/io/formats/xlsx/workbook.hpp"

#include <utf8proc.h>

#include <charconv>
#include <filesystem>
#include <map>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {
namespace {

using OnElement = std::function<void(std::string_view name, const char** attributes)>;

/// For small parts whose content is all in attributes.
void for_each_element(const Package& package, const std::string& part, const OnElement& visit) {
  struct Reader final : XmlReader {
    explicit Reader(const OnElement& visit) : visit(visit) {}
    void start(std::string_view name, const char** attributes) override { visit(name, attributes); }
    const OnElement& visit;
  } reader(visit);
  package.read(part, reader);
}

struct Relation {
  std::string kind;  // the last word of its type, which the strict and the transitional format share
  std::string part;
};
using Relations = std::map<std::string, Relation, std::less<>>;

/// An empty `part` selects the package's own relationships.
Relations read_relations(const Package& package, const std::filesystem::path& part) {
  Relations relations;
  const std::filesystem::path directory = part.parent_path();
  const std::string list = directory / "_rels" / part.filename() += ".rels";
  if (!package.has_part(list)) return relations;
  for_each_element(package, list, [&](std::string_view name, const char** attributes) {
    if (name != "Relationship") return;
    std::string target(get_attribute(attributes, "Target"));
    std::ranges::replace(target, '\\', '/');
    target = (directory / target).lexically_normal().relative_path();
    relations.emplace(get_attribute(attributes, "Id"),
                      Relation{std::string(get_file_name(get_attribute(attributes, "Type"))), target});
  });
  return relations;
}

std::string find_part_by_kind(const Relations& relations, std::string_view kind) {
  for (const auto& [id, relation] : relations) {
    if (relation.kind == kind) return relation.part;
  }
  return "";
}

/// The UTF-16 unit of the `_xHHHH_` that starts the text.
std::optional<int> parse_escaped_code_unit(std::string_view text) {
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  std::uint16_t unit = 0;
  return std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? std::optional<int>(unit) : std::nullopt;
}

std::string unescape_cell_text(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::optional<int> code = parse_escaped_code_unit(text);
    std::size_t size = 7;
    if (code && *code >> 11 == 0x1B) {
      const int low = parse_escaped_code_unit(text.substr(size)).value_or(0);
      const bool pair = *code >> 10 == 0x36 && low >> 10 == 0x37;
      code = pair ? std::optional(0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF))) : std::nullopt;
      size = 14;
    }
    utf8proc_uint8_t bytes[4] = {static_cast<utf8proc_uint8_t>(text[0])};
    plain.append(reinterpret_cast<const char*>(bytes), code ? utf8proc_encode_char(*code, bytes) : 1);
    text.remove_prefix(code ? size : 1);
  }
  return plain;
}

}  // namespace

std::size_t parse_unsigned(std::string_view text, std::size_t default_value) {
  text = to_string_view(trim_whitespace(make_span(text)));
  std::size_t number = 0;
  const auto [end, error_code] = std::from_chars(text.begin(), text.end(), number);
  return error_code == std::errc{} && end == text.end() ? number : default_value;
}

void RichText::write_field(Writer& out) {
  if (value_.find("_x") != std::string::npos) value_ = unescape_cell_text(value_);
  write_csv_field(out, value_);
}

class Workbook::SharedStringChunkReader final : public XmlChunkReader {
 public:
  explicit SharedStringChunkReader(Workbook& workbook) : workbook_(workbook), out_(cells_) {}

  void start(std::string_view name, const char** /*attributes*/) override { string_.start(name); }
  void text(std::string_view text) override { string_.text(text); }

  void end(std::string_view name) override {
    string_.end(name);
    if (name != "si") return;
    string_.write_field(out_);
    string_.clear();
    ends_.push_back(out_.position());
  }

  bool commit_chunk() override {
    const std::uint64_t begin = workbook_.strings_.size();
    const std::uint64_t bounds = workbook_.string_bounds_.size() + ends_.size();
    workbook_.package_.require_memory(begin + out_.position() + bounds * sizeof(std::uint32_t));
    workbook_.strings_.resize(begin + out_.position());
    std::copy_n(cells_.data(), out_.position(), workbook_.strings_.data() + begin);
    for (const std::uint64_t end : ends_) workbook_.string_bounds_.push_back(static_cast<std::uint32_t>(begin + end));
    return true;
  }

 private:
  Workbook& workbook_;
  Buffer<char> cells_;
  Writer out_;
  std::vector<std::uint64_t> ends_;
  RichText string_;
};

Workbook::Workbook(const Package& package) : package_(package) {
  const std::string part = find_part_by_kind(read_relations(package, ""), "officeDocument");
  if (part.empty() || part.ends_with(".bin"))
    throw_error(Message("the file is not an .xlsx workbook; save it in that format"));
  const Relations relations = read_relations(package, part);
  styles_part_ = find_part_by_kind(relations, "styles");
  strings_part_ = find_part_by_kind(relations, "sharedStrings");
  for_each_element(package, part, [&](std::string_view name, const char** attributes) {
    uses_1904_epoch_ |= name == "workbookPr" && is_true(get_attribute(attributes, "date1904"));
    needs_calculation_ |= name == "calcPr" && is_true(get_attribute(attributes, "fullCalcOnLoad"));
    is_tenon_result_ |= name == "fileVersion" && get_attribute(attributes, "appName") == "Tenon";
    const auto relation = name == "sheet" ? relations.find(get_attribute(attributes, "id")) : relations.end();
    if (relation == relations.end() || relation->second.kind != "worksheet") return;
    const bool hidden = get_attribute(attributes, "state").ends_with("idden");
    sheets_.push_back({std::string(get_attribute(attributes, "name")), relation->second.part, hidden});
  });
  if (sheets_.empty()) throw_error(Message("the workbook has no worksheets"));
}

void Workbook::load_formats_and_strings() {
  std::map<std::size_t, NumberFormat> custom;
  std::string list;  // named styles and conditional formats have `xf` and `numFmt` elements too
  const auto add_format = [&](std::string_view name, const char** attributes) {
    if (name == "numFmts" || name == "cellXfs" || name == "cellStyleXfs" || name == "dxfs") list = name;
    const std::size_t id = parse_unsigned(get_attribute(attributes, "numFmtId"), 0);
    if (name == "numFmt" && list == "numFmts") custom[id] = NumberFormat(get_attribute(attributes, "formatCode"));
    if (name == "xf" && list == "cellXfs")
      formats_.push_back(custom.contains(id) ? custom[id] : NumberFormat::get_built_in(id));
  };
  if (package_.has_part(styles_part_)) for_each_element(package_, styles_part_, add_format);
  if (formats_.empty()) formats_.emplace_back();
  if (package_.has_part(strings_part_))
    package_.read_in_chunks(strings_part_, "sst", "si",
                            [&] { return std::make_unique<SharedStringChunkReader>(*this); });
}

ByteSpan Workbook::get_shared_string(std::size_t index) const {
  if (index >= string_bounds_.size() - 1)
    throw_invalid_workbook("a cell refers to a shared string that does not exist");
  return {strings_.data() + string_bounds_[index], string_bounds_[index + 1] - string_bounds_[index]};
}

}  // namespace tenon::io
