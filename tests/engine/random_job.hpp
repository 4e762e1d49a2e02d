// Seeded jobs over all options, with their tables both as values and as files.
#pragma once

#include <random>

#include "tests/engine/oracle/oracle.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/temp_directory.hpp"

namespace tenon::test {

/// Produces the same values on every platform, which the standard distributions do not guarantee.
class RandomGenerator {
 public:
  explicit RandomGenerator(unsigned seed) : engine_(seed) {}

  std::size_t next_below(std::size_t bound) { return engine_() % bound; }
  bool has_chance_one_in(std::size_t denominator) { return next_below(denominator) == 0; }

  template <class T>
  T choose(const std::vector<T>& items) {
    return items[next_below(items.size())];
  }

  template <class T>
  T choose(std::initializer_list<T> items) {
    return items.begin()[next_below(items.size())];
  }

 private:
  std::mt19937 engine_;
};

enum class JobFamily { Join, Chain, Cross, Asof, Diff, Group, Union };

struct RandomJob {
  Job job;
  std::vector<oracle::Table> tables;
  FileContents files;
};

RandomJob make_random_job(JobFamily family, RandomGenerator& rng);
RunConfig make_random_config(Device device, RandomGenerator& rng);

/// The values shared by the tables of one job, so that their keys match.
struct ValueDomain {
  std::vector<std::string> keys;
  std::vector<std::string> numbers;
  std::vector<std::string> times;
  std::size_t max_row_count = 0;
  bool plain = false;  // no field needs quoting
  bool has_month_first_times = false;
  bool has_date_keys = false;  // whose order the values do not settle

  ValueDomain(RandomGenerator& rng, std::size_t row_limit, bool allows_formats);
};

/// The columns `k` and `j` for keys, `n` of numbers, `t` of times, `x` of text, and `own`, which is never empty.
oracle::Table make_random_table(const ValueDomain& domain, const std::string& own, RandomGenerator& rng);

/// Writes `table` to `files` in a random dialect, as a file or a directory, and configures `input` to read it. Updates
/// `table` with the fields that short rows omit and the count of lines that must be rejected.
void write_with_random_dialect(oracle::Table& table, Input& input, FileContents& files, RandomGenerator& rng);

}  // namespace tenon::test
