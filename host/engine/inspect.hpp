// Profiles inputs from samples: their dialects, their columns and their likely join keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/engine/run.hpp"

namespace tenon {

struct ColumnProfile {
  std::string name;
  std::string kind;  // "whole number", "number", "time", "address", "text" or "empty"
  std::string example;
  double missing = 0;           // the fraction of rows that are null
  double distinct = 0;          // distinct values per non-null row, estimated for the whole input
  std::string format;           // such as "1,234.5" or "mdy"; empty for plain numbers and ISO dates
  std::string ambiguous_value;  // a value with several readings, if the column does not decide the format
};

struct Preview {
  std::string name;
  std::optional<Message> fault;  // the open error or first bad row; the other members may then be empty
  ReadOptions detected;          // every option as given or detected
  std::string description;
  bool has_header = false;
  bool header_assumed = false;
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
  bool rows_exact = false;
  bool head_only = false;  // only a prefix was decoded, so `rows` and `bytes` are lower bounds
  std::vector<ColumnProfile> columns;
  std::vector<std::vector<std::string>> first_rows;  // up to 200
  std::vector<Message> warnings;
};

struct KeyCandidate {
  std::vector<std::vector<std::string>> keys;        // per input, as Input::keys takes it
  std::vector<std::vector<std::string>> chain_keys;  // per input for a chain, else empty
  double overlap = 0;     // the estimated fraction of keys that match, on the better side; 0 if the sample cannot tell
  double uniqueness = 0;  // distinct keys per row, on the better side
  bool is_many_to_many = false;  // keys repeat on both sides of some step, which multiplies rows
  bool is_good = false;          // else the match may be a coincidence, or multiplies rows substantially
};

struct Inspection {
  Job job;  // the inspected job
  std::vector<Preview> inputs;
  std::vector<KeyCandidate> keys;  // best first; for one input, the columns whose values do not repeat
};

/// Samples each input, so the time does not grow with input size. An input's error is returned in its Preview, not
/// thrown.
Inspection inspect(const Job& job, const Control& control = {});

/// Like inspect, but also infers the job: a join on the best key, or a union. It applies heuristics that a run never
/// applies implicitly (an unusual delimiter, a first row that is data, keys that differ in case) and writes each into
/// Inspection::job as an option.
Inspection propose(const Job& job, const Control& control = {});

/// True if the input is sniffed differently without its keys, which can locate the header and change how spaces split.
bool keys_affect_sniffing(const Input& input, const Control& control = {});

/// Replaces the keys of the job's inputs with those of `candidate`.
void apply_key_candidate(Job& job, const KeyCandidate& candidate);

}  // namespace tenon
