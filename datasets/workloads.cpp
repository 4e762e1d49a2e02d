#include "datasets/workloads.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "datasets/table_writer.hpp"

namespace tenon {
namespace {

using StringList = std::initializer_list<std::string_view>;

std::uint64_t scale_row_count(const GeneratorOptions& options, double rows) {
  return std::max<std::uint64_t>(10, static_cast<std::uint64_t>(rows * options.scale));
}

/// Returns a generator seeded by `key`, so that every table generates the same text for it.
Random make_key_generator(const GeneratorOptions& options, std::uint64_t key) {
  return Random(Random(options.seed).next() ^ Random(key).next());
}

Job make_keyed_job(Command command, StringList files, const std::vector<std::string>& keys,
                   std::optional<JoinKind> kind = std::nullopt) {
  Job job{.command = command, .kind = kind};
  for (const std::string_view file : files) job.inputs.push_back({.path = std::string(file), .keys = keys});
  return job;
}

void write_lookup(const GeneratorOptions& options) {
  Random random(options.seed);
  const std::uint64_t customers = scale_row_count(options, 1e6);
  const std::vector<std::uint64_t> ids = random.make_permutation(customers + customers / 50);  // 2% have no customer
  TableWriter orders(options.directory / "orders.csv", {"order_id", "customer_id", "day", "amount", "product"});
  for (std::uint64_t row = 0; row < scale_row_count(options, 1e7); ++row) {
    orders.append_number(10'000'000 + row).end_field().append_number(1 + random.next_below(ids.size())).end_field();
    orders.append_date(random).end_field().append_amount(random).end_field().append_word(random).end_row();
  }
  orders.close();
  TableWriter people(options.directory / "customers.csv", {"customer_id", "name", "city"});
  for (std::uint64_t row = 0; row < customers; ++row) {
    people.append_number(1 + ids[row])
        .end_field()
        .append_name(random)
        .append_text(" ")
        .append_name(random)
        .end_field()
        .append_unique_word(random.next_below(5000))
        .end_row();
  }
  people.close();
}

void write_pairs(const GeneratorOptions& options) {
  Random random(options.seed);
  const std::uint64_t rows = scale_row_count(options, 5e6);
  const auto write = [&](const char* file, std::string_view column, std::uint64_t first_key) {
    TableWriter table(options.directory / file, {"session", column});
    for (const std::uint64_t key : random.make_permutation(rows)) {
      Random key_generator = make_key_generator(options, first_key + key);
      table.append_code(key_generator, 20)
          .end_field()
          .append_word(random)
          .append_number(random.next_below(100))
          .end_row();
    }
    table.close();
  };
  write("starts.csv", "page", 0);
  write("ends.csv", "outcome", rows / 10);  // a tenth of each side has no match
}

void write_totals(const GeneratorOptions& options) {
  Random random(options.seed);
  for (const char* file : {"chinese.csv", "english.csv", "math.csv"}) {
    TableWriter table(options.directory / file, {"exam", "name", "score"});
    for (std::uint64_t row = 0; row < scale_row_count(options, 3e6); ++row) {
      table.append_number(random.next_between(1, 40))
          .end_field()
          .append_unique_word(1024 + random.next_below(scale_row_count(options, 2e5)))
          .end_field();
      table.append_number(random.next_between(0, 100)).end_row();
    }
    table.close();
  }
}

/// The same keys are hot on both sides: at scale 1 the hottest produces a million of the output rows.
void write_skew(const GeneratorOptions& options) {
  Random random(options.seed);
  const std::vector<std::uint64_t> ids = random.make_permutation(scale_row_count(options, 1e6));
  const auto choose_item = [&] { return 1 + ids[random.next_zipf_below(ids.size())]; };
  TableWriter views(options.directory / "views.csv", {"item", "visitor", "day"});
  for (std::uint64_t row = 0; row < scale_row_count(options, 4e6); ++row) {
    views.append_number(choose_item()).end_field().append_code(random, 8).end_field().append_date(random).end_row();
  }
  views.close();
  TableWriter offers(options.directory / "offers.csv", {"item", "seller", "price"});
  for (std::uint64_t row = 0; row < ids.size(); ++row)
    offers.append_number(choose_item()).end_field().append_name(random).end_field().append_amount(random).end_row();
  offers.close();
}

void write_remark(TableWriter& table, Random& random, std::string_view line_end) {
  table.append_chinese(random, random.next_between(2, 10));
  if (random.has_chance_one_in(8)) table.append_text(line_end).append_chinese(random, random.next_between(2, 8));
  if (random.has_chance_one_in(8)) table.append_text(", ").append_word(random);
  if (random.has_chance_one_in(16)) table.append_text("\"\"").append_chinese(random, 2).append_text("\"\"");
}

void write_quoted(const GeneratorOptions& options) {
  constexpr std::uint64_t kCities = 300;
  Random random(options.seed);
  const std::uint64_t rows = scale_row_count(options, 2e6);
  const auto write = [&](const char* file, StringList columns, OutputDialect dialect, std::uint64_t first_key) {
    TableWriter table(options.directory / file, columns, dialect);
    for (const std::uint64_t row : random.make_permutation(rows)) {
      const std::uint64_t key = first_key + row;
      Random city = make_key_generator(options, key % kCities);
      table.append_chinese(city, city.next_between(2, 3))
          .append_text("市")
          .end_field()
          .append_text("S")
          .append_number(key / kCities, 5)
          .end_field();
      write_remark(table, random, dialect.line_end);
      table.end_field().append_amount(random).end_row();
    }
    table.close();
  };
  write("shops.csv", {"city", "shop", "address", "rent"}, {',', true, "\r\n"}, 0);
  write("audits.csv", {"city", "shop", "remark", "fine"}, {';', true, "\n"}, rows / 5);
}

void write_urls(const GeneratorOptions& options) {
  Random random(options.seed);
  const auto append_url = [&](TableWriter& table, std::uint64_t page) -> TableWriter& {
    Random path = make_key_generator(options, page);
    table.append_text("https://shop.example.com/catalogue/products/")
        .append_unique_word(path.next_below(40))
        .append_text("/");
    return table.append_word(path).append_text("-").append_word(path).append_text("?ref=").append_number(page);
  };
  const std::uint64_t known = scale_row_count(options, 2e6);
  const std::vector<std::uint64_t> pages = random.make_permutation(known + known / 2);  // a third were never crawled
  TableWriter links(options.directory / "links.csv", {"url", "found"});
  for (std::uint64_t row = 0; row < 2 * known; ++row)
    append_url(links, random.choose(pages)).end_field().append_date(random).end_row();
  links.close();
  TableWriter crawled(options.directory / "crawled.csv", {"url", "status"});
  for (std::uint64_t row = 0; row < known; ++row) {
    append_url(crawled, pages[row]).end_field().append_number(random.choose({200, 200, 301, 404})).end_row();
  }
  crawled.close();
}

void write_enrich(const GeneratorOptions& options) {
  constexpr std::uint64_t kRegions = 300;
  Random random(options.seed);
  const std::vector<std::uint64_t> codes = random.make_permutation(kRegions + 10);
  TableWriter events(options.directory / "events.csv", {"event_id", "day", "region", "action", "amount"});
  for (std::uint64_t row = 0; row < scale_row_count(options, 8e6); ++row) {
    events.append_number(1 + row).end_field().append_date(random).end_field().append_text("R").append_number(
        codes[random.next_zipf_below(codes.size())], 3);
    events.end_field()
        .append_text(random.choose(StringList{"view", "search", "add to basket", "buy"}))
        .end_field()
        .append_amount(random)
        .end_row();
  }
  events.close();
  TableWriter regions(options.directory / "regions.csv", {"region", "region_name", "country"});
  for (std::uint64_t row = 0; row < kRegions; ++row) {
    regions.append_text("R")
        .append_number(codes[row], 3)
        .end_field()
        .append_name(random)
        .end_field()
        .append_name(random)
        .end_row();
  }
  regions.close();
}

void write_union(const GeneratorOptions& options) {
  Random random(options.seed);
  const auto write = [&](const char* file, char delimiter) {
    TableWriter table(options.directory / file, {"code", "school", "pupils"}, {delimiter});
    for (std::uint64_t row = 0; row < scale_row_count(options, 3e6); ++row) {
      table.append_word(random)
          .append_number(random.next_below(1000))
          .end_field()
          .append_chinese(random, random.next_between(2, 6))
          .append_text("学校")
          .end_field();
      table.append_number(random.next_between(40, 4000)).end_row();
    }
    table.close();
  };
  write("north.tsv", '\t');
  write("south.csv", ',');
}

Job make_lookup_job() { return make_keyed_job(Command::Join, {"orders.csv", "customers.csv"}, {"customer_id"}); }
Job make_pairs_job() { return make_keyed_job(Command::Join, {"starts.csv", "ends.csv"}, {"session"}); }
Job make_skew_job() { return make_keyed_job(Command::Join, {"views.csv", "offers.csv"}, {"item"}); }
Job make_quoted_job() {
  return make_keyed_job(Command::Join, {"shops.csv", "audits.csv"}, {"city", "shop"}, JoinKind::Full);
}
Job make_urls_job() { return make_keyed_job(Command::Join, {"links.csv", "crawled.csv"}, {"url"}, JoinKind::Anti); }
Job make_union_job() { return make_keyed_job(Command::Union, {"north.tsv", "south.csv"}, {"code"}); }

Job make_totals_job() {
  Job job = make_keyed_job(Command::Group, {"chinese.csv", "english.csv", "math.csv"}, {"name"});
  job.aggregates = {{.kind = AggregateKind::Sum, .column = "score"}};
  return job;
}

Job make_enrich_job() {
  Job job = make_keyed_job(Command::Join, {"events.csv", "regions.csv"}, {"region"}, JoinKind::Left);
  job.order = Order::Input;
  return job;
}

constexpr std::array<Workload, 8> kWorkloads = {{
    {"lookup", "a large table against a tenth as many rows, integer key", write_lookup, make_lookup_job},
    {"pairs", "two equal tables, 20-byte text key", write_pairs, make_pairs_job},
    {"totals", "sums over three files, 200,000 names", write_totals, make_totals_job},
    {"skew", "many-to-many, with Zipf keys", write_skew, make_skew_job},
    {"quoted", "a full join on two columns; quoted Chinese text with line ends, two dialects", write_quoted,
     make_quoted_job},
    {"urls", "an anti join on long keys with a shared prefix", write_urls, make_urls_job},
    {"enrich", "a left join against 300 rows, in input order", write_enrich, make_enrich_job},
    {"union", "a tab file and a comma file, stacked and sorted", write_union, make_union_job},
}};

}  // namespace

std::span<const Workload> get_workloads() { return kWorkloads; }

Job generate_workload(const Workload& workload, const GeneratorOptions& options) {
  const std::filesystem::path directory = std::filesystem::absolute(options.directory) / workload.name;
  const std::string expected = "scale " + std::to_string(options.scale) + ", seed " + std::to_string(options.seed);
  const std::filesystem::path stamp = directory / ".recipe";
  std::string actual;
  std::getline(std::ifstream(stamp), actual);
  if (actual != expected) {
    std::filesystem::create_directories(directory);
    std::filesystem::remove(stamp);
    workload.write_files({directory, options.scale, options.seed});
    std::ofstream(stamp) << expected << '\n';
  }
  Job job = workload.make_job();
  for (Input& input : job.inputs) input.path = directory / input.path;
  return job;
}

}  // namespace tenon
