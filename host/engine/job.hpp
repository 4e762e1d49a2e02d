// The specification of a job: inputs, operation and options. Nothing here opens a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/io/options.hpp"
#include "kernels/core/job_enums.hpp"

namespace tenon {

// A column is a string: a name (exact, else ignoring case) or a position from 1. It holds no quoting.

enum class Command : std::uint8_t { Join, Group, Union };
enum class Order : std::uint8_t { Key, Bytes, Input };
enum class Cardinality : std::uint8_t { OneToOne, OneToMany, ManyToOne };

/// `EmulatedGpu` runs the CUDA sources on the host. Only the tests link it.
enum class Device : std::uint8_t { Auto, Cpu, Gpu, EmulatedGpu };

/// What happens at a field that is not of the type that the job needs: the job fails, or the row is rejected.
enum class InvalidValuePolicy : std::uint8_t { Stop, Skip };

struct Condition {
  std::string column;
  std::string text;
  bool negated = false;
  bool all_inputs = false;  // `*:`; in Job::where, allows a join to have the column in several inputs

  bool operator==(const Condition&) const = default;
};

struct Input {
  std::string path;
  std::string name;  // empty for the default; see get_input_names
  ReadOptions read;
  std::vector<std::string> keys;
  std::vector<std::string> chain_keys;  // in a chain: the columns of the result so far that `keys` match
  std::string asof;                     // the time column of an as-of join
  std::vector<Condition> where;
  DateOrder dates = DateOrder::None;
  std::optional<std::string> thousands;  // one character or "none"
  bool decimal_comma = false;
  std::string unmatched_path;
  std::optional<JoinKind> kind;  // in a chain: of the step that joins this input; else Job::kind

  bool operator==(const Input&) const = default;
};

struct Aggregate {
  AggregateKind kind = AggregateKind::RowCount;
  std::string column;                // empty for RowCount
  std::string name;                  // empty for the default
  std::optional<std::size_t> input;  // zero-based index; every input if not set

  bool operator==(const Aggregate&) const = default;
};

struct Selection {
  std::string column;  // a result column, INPUT.COLUMN or INPUT.*
  std::string name;    // empty to keep its own

  bool operator==(const Selection&) const = default;
};

struct SortColumn {
  std::string column;  // a selected column, else as in Selection
  bool descending = false;

  bool operator==(const SortColumn&) const = default;
};

struct Resources {
  Device device = Device::Auto;
  std::optional<std::uint32_t> threads;
  std::optional<std::uint64_t> memory_limit;  // in bytes; the command and the app require at least 64 MiB
  std::string temp_dir;

  bool operator==(const Resources&) const = default;
};

struct Job {
  Command command = Command::Join;
  std::vector<Input> inputs;
  std::vector<Condition> where;  // for each input that has the column

  bool ignore_case = false;
  bool ignore_width = false;
  bool ignore_accents = false;
  bool ignore_punctuation = false;
  bool numeric = false;
  bool match_nulls = false;

  std::optional<JoinKind> kind;  // else inner for a join, left for an as-of join, and full for a group
  DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All;
  std::optional<std::string> tolerance;
  std::vector<std::string> ignore_columns;  // not compared by JoinKind::Diff
  std::vector<Aggregate> aggregates;
  bool distinct = false;
  InvalidValuePolicy invalid = InvalidValuePolicy::Stop;

  std::optional<Cardinality> validate;
  std::optional<std::uint64_t> fail_above_rows;

  std::optional<Order> order;
  std::vector<SortColumn> sort;
  std::optional<std::uint64_t> limit;
  std::vector<Selection> select;
  std::string fill;
  bool indicator = false;

  OutputOptions output;
  std::string rejects_path;
  std::string report_path;
  Resources resources;

  bool operator==(const Job&) const = default;

  /// A chain gives `chain_keys` and `keys` for each input after the first, and no keys for the first.
  bool is_chain() const { return inputs.size() > 1 && !inputs[1].chain_keys.empty(); }
};

inline constexpr std::size_t kMaxInputs = 4096;

/// The minimum value of --memory-limit, in bytes.
inline constexpr std::uint64_t kMinMemoryLimit = std::uint64_t{64} << 20;

/// Returns each input's name. The default is its file or directory name up to the first dot, made unique with _2, _3.
std::vector<std::string> get_input_names(const Job& job);

/// Throws a usage error if `job` is incomplete or its options contradict each other. Opens no file.
void validate_job(const Job& job);

}  // namespace tenon
