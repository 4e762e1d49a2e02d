// Fuzz targets for Tenon's own parsers. Each accepts arbitrary bytes, and throws if an invariant is violated.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tenon::fuzz {

/// Input: one byte each for the dialect, job and chunk size, then a file. All back ends must return the same result.
void fuzz_rows(std::string_view bytes);

/// Input: one byte for the hints, then a file. The detected options must reproduce the same table.
void fuzz_sniffer(std::string_view bytes);

/// Input: one byte for the options, then two fields separated by LF. Their keys must sort correctly and equal the
/// generic encoder's.
void fuzz_keys(std::string_view bytes);

/// Input: one field. A decimal, date or time must round-trip through formatting and parsing.
void fuzz_values(std::string_view bytes);

/// Input: a row template. It must cause a usage error, or give the same text on all back ends.
void fuzz_row_template(std::string_view bytes);

/// Input: a job file. It must be rejected, or round-trip through saving and loading. The job is not run.
void fuzz_job_file(std::string_view bytes);

/// Input: a JSON file. Each object that nlohmann's parser finds must become a row that contains its strings.
void fuzz_json_records(std::string_view bytes);

struct Target {
  const char* name;  // also its directory in corpus/
  void (*run)(std::string_view);
};

inline constexpr std::array<Target, 7> kTargets{{{"rows", fuzz_rows},
                                                 {"sniffer", fuzz_sniffer},
                                                 {"keys", fuzz_keys},
                                                 {"values", fuzz_values},
                                                 {"template", fuzz_row_template},
                                                 {"job", fuzz_job_file},
                                                 {"json", fuzz_json_records}}};

inline void require(bool condition, const std::string& message) {
  if (!condition) throw std::logic_error(message);
}

/// Removes and returns the first byte, or returns 0 if `bytes` is empty.
inline unsigned take_byte(std::string_view& bytes) {
  if (bytes.empty()) return 0;
  const auto byte = static_cast<unsigned char>(bytes[0]);
  bytes.remove_prefix(1);
  return byte;
}

}  // namespace tenon::fuzz
