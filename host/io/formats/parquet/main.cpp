#include <malloc.h>

#include <cstdlib>

#include "host/io/formats/parquet/parquet.hpp"

int main(int argument_count, char** arguments) {
  using namespace tenon::io;
  // Each row group frees buffers that the next one needs. Keep them in the allocator, since page faults are slow.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 1);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  return run_converter(argument_count, arguments, [](const ConverterRequest& request) {
    if (request.command == "write") return write_parquet(request);
    for_each_file(request, [&](std::uint32_t file) { read_parquet(request, file); });
  });
}
