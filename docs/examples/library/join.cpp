#include <csignal>
#include <host/engine/run.hpp>
#include <iostream>

int main() {
  std::signal(SIGPIPE, SIG_IGN);  // so that a failed write is an error, not the end of the program
  std::signal(SIGXFSZ, SIG_IGN);
  tenon::Job job;
  job.kind = tenon::JoinKind::Left;
  job.inputs = {{.path = "orders.csv", .keys = {"customer"}}, {.path = "customers.csv", .keys = {"id"}}};
  job.output.path = "joined.csv";
  try {
    const tenon::Report report = tenon::run_job(job);
    std::cout << report.rows_out << " rows, " << report.inputs[0].unmatched << " without a customer\n";
    for (const tenon::Message& warning : report.warnings) std::cerr << warning.text() << '\n';
  } catch (const tenon::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.status());
  }
}
