#include "tests/engine/random_job.hpp"

#include <algorithm>

#include "tests/support/run_result.hpp"

namespace tenon::test {
namespace {

using StringList = std::vector<std::string>;

/// Builds one job, option by option.
class JobGenerator {
 public:
  JobGenerator(JobFamily family, RandomGenerator& rng) : family_(family), rng_(rng) {}

  RandomJob make() {
    add_inputs();
    add_keys();
    switch (family_) {
      case JobFamily::Join:
      case JobFamily::Chain: make_join(); break;
      case JobFamily::Cross: job_.kind = JoinKind::Cross; break;
      case JobFamily::Asof: make_asof(); break;
      case JobFamily::Diff: make_diff(); break;
      case JobFamily::Group: make_group(); break;
      case JobFamily::Union: make_union(); break;
    }
    add_filters();
    add_columns();
    add_output();
    RandomJob result;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      Input& input = job_.inputs[i];
      if (family_ != JobFamily::Diff && rng_.has_chance_one_in(10)) input.read.file_column = "file_" + input.name;
      write_with_random_dialect(tables_[i], input, result.files, rng_);
    }
    result.job = job_;
    result.tables = tables_;
    return result;
  }

 private:
  std::size_t choose_input_count() {
    if (family_ == JobFamily::Asof || family_ == JobFamily::Diff) return 2;
    if (family_ == JobFamily::Chain) return rng_.choose({3, 3, 4});
    return family_ >= JobFamily::Group ? rng_.choose({1, 1, 2, 3}) : rng_.choose({2, 2, 2, 3});
  }

  /// Returns a row limit that keeps the output of a hot key in the thousands of rows.
  std::size_t get_row_limit(std::size_t inputs) const {
    if (family_ == JobFamily::Chain || family_ == JobFamily::Cross) return inputs > 3 ? 8 : 20;
    return family_ == JobFamily::Join && inputs > 2 ? 60 : 250;
  }

  void add_inputs() {
    const std::size_t inputs = choose_input_count();
    // A diff appends text to random fields, which can change the inferred type of their column.
    const ValueDomain domain(rng_, get_row_limit(inputs), family_ != JobFamily::Diff);
    allows_date_order_ = !domain.has_month_first_times;
    allows_sort_ = !domain.has_date_keys;
    const StringList nulls = rng_.has_chance_one_in(4) ? StringList{"nil"} : StringList{};
    const bool has_same_schema =
        family_ == JobFamily::Diff || (family_ == JobFamily::Union && rng_.has_chance_one_in(2));
    for (std::size_t i = 0; i < inputs; ++i) {
      const std::string name(1, static_cast<char>('a' + i));
      job_.inputs.push_back({.name = name, .read = {.nulls = nulls}});
      tables_.push_back(make_random_table(domain, has_same_schema ? "own" : "own" + name, rng_));
    }
    columns_ = tables_[0].columns;
  }

  void add_keys() {
    const bool optional = family_ == JobFamily::Asof || family_ >= JobFamily::Group;
    if (family_ == JobFamily::Cross || (optional && rng_.has_chance_one_in(4))) return;
    const StringList keys = rng_.choose<StringList>({{"k"}, {"k"}, {"k"}, {"k", "j"}, {"j", "k"}});
    const bool dates = allows_date_order_ && rng_.has_chance_one_in(6);
    for (Input& input : job_.inputs) {
      input.keys = keys;
      if (dates)
        input.dates = family_ == JobFamily::Chain || rng_.has_chance_one_in(2) ? DateOrder::Dmy : DateOrder::Mdy;
    }
    job_.ignore_case = rng_.has_chance_one_in(5);
    job_.ignore_width = rng_.has_chance_one_in(5);
    job_.numeric = rng_.has_chance_one_in(5);
    job_.ignore_accents = rng_.has_chance_one_in(6);
    // The oracle does not know which texts become dates or numbers when they lose their punctuation.
    job_.ignore_punctuation = !dates && family_ != JobFamily::Diff && rng_.has_chance_one_in(6);
    job_.match_nulls = rng_.has_chance_one_in(5);
    if (family_ != JobFamily::Chain) job_.order = rng_.choose({Order::Key, Order::Key, Order::Bytes, Order::Input});
  }

  void make_join() {
    job_.kind = rng_.choose({JoinKind::Inner, JoinKind::Left, JoinKind::Right, JoinKind::Full});
    if (family_ == JobFamily::Chain) return make_chain();
    if (rng_.has_chance_one_in(4)) job_.kind = rng_.choose({JoinKind::Semi, JoinKind::Anti});
    if (rng_.has_chance_one_in(3))
      job_.multiple =
          rng_.choose({DuplicateMatchPolicy::First, DuplicateMatchPolicy::Last, DuplicateMatchPolicy::Pair});
    if (job_.inputs[1].keys.size() == 1 && rng_.has_chance_one_in(10)) job_.inputs[1].keys = {"j"};
    if (job_.inputs.size() == 2 && rng_.has_chance_one_in(10)) {
      job_.validate = rng_.choose({Cardinality::OneToOne, Cardinality::OneToMany, Cardinality::ManyToOne});
    }
  }

  void make_chain() {
    if (rng_.has_chance_one_in(4))
      job_.multiple = rng_.choose({DuplicateMatchPolicy::First, DuplicateMatchPolicy::Last});
    StringList known{"k", "j"};
    job_.inputs[0].keys.clear();
    for (std::size_t i = 1; i < job_.inputs.size(); ++i) {
      Input& input = job_.inputs[i];
      input.chain_keys = input.keys.size() == 2 ? input.keys : StringList{rng_.choose(known)};
      if (rng_.has_chance_one_in(3))
        input.kind = rng_.choose({JoinKind::Inner, JoinKind::Left, JoinKind::Left, JoinKind::Right, JoinKind::Full});
      if (input.keys.size() == 1) known.push_back("j_" + input.name);
    }
  }

  void make_asof() {
    for (Input& input : job_.inputs) input.asof = "t";
    if (rng_.has_chance_one_in(3)) job_.kind = JoinKind::Inner;
    if (rng_.has_chance_one_in(3)) job_.tolerance = rng_.choose<std::string>({"0", "0.5", "2", "86400"});
  }

  /// The second table is a modified copy of the first. Keys are usually made unique, since a diff rejects duplicates.
  void make_diff() {
    job_.kind = JoinKind::Diff;
    const std::size_t key = std::ranges::find(columns_, "k") - columns_.begin();
    const bool unique = !rng_.has_chance_one_in(4);
    tables_[1] = {columns_};
    if (rng_.has_chance_one_in(4)) job_.ignore_columns = {"x", "n"};
    for (StringList& row : tables_[0].rows) {
      if (unique) row[key] = "#" + std::to_string(&row - tables_[0].rows.data()) + "#" + row[key];
      StringList revised = row;
      for (std::size_t edits = rng_.next_below(3); edits > 0; --edits) revised[rng_.next_below(row.size())] += "~";
      // A respelled field is a change only without -i, --numeric, --dates and --null.
      if (const std::size_t column = rng_.next_below(row.size()); column != key) revised[column] += " ";
      if (rng_.has_chance_one_in(4)) std::ranges::replace(revised, "x", "X");
      if (!rng_.has_chance_one_in(6)) tables_[1].rows.insert(tables_[1].rows.begin(), revised);
    }
  }

  Aggregate make_random_aggregate() {
    const auto kind = static_cast<AggregateKind>(rng_.next_below(10));
    const std::string column = kind == AggregateKind::RowCount ? ""
                               : kind <= AggregateKind::Mean   ? "n"
                               : kind <= AggregateKind::Max    ? rng_.choose<std::string>({"n", "t"})
                                                               : rng_.choose<std::string>({"x", "x", "t"});
    return {kind, column, "total" + std::to_string(job_.aggregates.size())};
  }

  void make_group() {
    job_.command = Command::Group;
    columns_ = job_.inputs[0].keys;
    if (!columns_.empty() && rng_.has_chance_one_in(2)) job_.kind = rng_.choose({JoinKind::Inner, JoinKind::Left});
    const bool only_sums = rng_.has_chance_one_in(3);
    for (std::size_t count = job_.inputs.size() + rng_.next_below(4); job_.aggregates.size() < count;) {
      Aggregate aggregate = make_random_aggregate();
      if (only_sums && aggregate.kind > AggregateKind::Mean) continue;
      aggregate.input = job_.aggregates.size() % job_.inputs.size();
      columns_.push_back(aggregate.name);
      job_.aggregates.push_back(aggregate);
    }
  }

  void make_union() {
    job_.command = Command::Union;
    job_.distinct = rng_.has_chance_one_in(3);
  }

  void add_filters() {
    if (rng_.has_chance_one_in(8))
      job_.where.push_back({.column = "j", .text = "2", .negated = true, .all_inputs = true});
    for (Input& input : job_.inputs) {
      for (int count = rng_.has_chance_one_in(8) ? rng_.choose({1, 2, 3}) : 0; count > 0; --count) {
        input.where.push_back({rng_.choose<std::string>({"j", "j", "k"}),
                               rng_.choose<std::string>({"1", "p", "P", "", "7", "café", "TXN17"}),
                               rng_.has_chance_one_in(2)});
      }
      if (job_.command != Command::Union && rng_.has_chance_one_in(5)) input.unmatched_path = "unmatched-" + input.name;
    }
  }

  void add_columns() {
    const bool whole_rows = job_.distinct && job_.inputs[0].keys.empty();
    const bool combines = job_.command == Command::Join && job_.kind.value_or(JoinKind::Inner) != JoinKind::Diff &&
                          job_.kind != JoinKind::Semi && job_.kind != JoinKind::Anti;
    job_.indicator = (combines || family_ == JobFamily::Union) && !whole_rows && rng_.has_chance_one_in(4);
    if (job_.indicator) columns_.emplace_back("_source");
    if (rng_.has_chance_one_in(3) && !whole_rows) job_.fill = rng_.choose<std::string>({"-", "n,a", "0"});
    if (!rng_.has_chance_one_in(whole_rows ? 2 : 3)) return;
    if (combines) columns_.insert(columns_.end(), {"a.x", "b.x", "b.k", "b.n", "ownb"});
    const StringList offered = std::exchange(columns_, {});
    for (std::size_t count = 1 + rng_.next_below(4); columns_.size() < count;) {
      columns_.push_back("s" + std::to_string(columns_.size()));
      job_.select.push_back({rng_.choose(offered), columns_.back()});
    }
  }

  void add_output() {
    for (std::size_t sorts = allows_sort_ ? rng_.choose({0, 0, 0, 1, 2}) : 0; sorts > 0; --sorts) {
      job_.sort.push_back({rng_.choose(columns_), rng_.has_chance_one_in(2)});
    }
    if (rng_.has_chance_one_in(6)) {
      job_.limit = rng_.next_below(20);
    } else if (rng_.has_chance_one_in(15)) {
      job_.fail_above_rows = rng_.next_below(30);
    }
    job_.output.path = kOutputPath;
    if (rng_.has_chance_one_in(4)) job_.output.delimiter = rng_.choose<std::string>({"\t", ";", "<>"});
    if (rng_.has_chance_one_in(10)) job_.output.header = false;
  }

  JobFamily family_;
  RandomGenerator& rng_;
  bool allows_date_order_ = true;
  bool allows_sort_ = true;
  Job job_;
  std::vector<oracle::Table> tables_;
  StringList columns_;  // result columns that --select and --sort may reference
};

}  // namespace

RandomJob make_random_job(JobFamily family, RandomGenerator& rng) { return JobGenerator(family, rng).make(); }

RunConfig make_random_config(Device device, RandomGenerator& rng) {
  const auto size = [&]() -> std::uint64_t {
    return rng.has_chance_one_in(5) ? 0 : 1 + rng.next_below(rng.choose({40, 400, 4000}));
  };
  RunConfig config{device, rng.choose({1U, 2U, 3U, 8U}), {size(), size(), size(), rng.has_chance_one_in(2)}};
  if (rng.has_chance_one_in(2)) config.memory_limit = kTinyMemoryLimit << rng.next_below(3);
  return config;
}

}  // namespace tenon::test
