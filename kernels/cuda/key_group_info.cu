#include "kernels/cuda/key_group_info.hpp"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct SampleKeyRuns {
  ReduceSpec spec;
  KeyGroupTable groups;
  const PartitionStats::HotGroup* keys;
  std::uint32_t samples_per_key;
  RunSample* samples;

  TENON_HOST_DEVICE void operator()(std::uint64_t thread) const {
    const KeyGroup group = groups[keys[thread / samples_per_key].group];
    const std::uint64_t index = thread % samples_per_key;
    if (index >= group.size) return;
    const KeyRun& run = group[index];
    RunSample& sample = samples[thread];
    sample.count = run.count;
    sample.input = run.input;
    if (index == 0) sample.output_row_count = compute_cardinality(spec, group).total;
    for (std::uint64_t row = 0;
         run.rows != nullptr && row < min_value<std::uint64_t>(run.count, RunSample::kMaxRowCount); ++row) {
      const ByteSpan encoded_row{run.rows[row].data, run.rows[row].size()};
      sample.encoded_rows[row] = encoded_row;
      if (encoded_row.size <= sizeof sample.copies[row]) memcpy(sample.copies[row], encoded_row.data, encoded_row.size);
    }
  }
};

}  // namespace

DeviceArray<RunSample> sample_key_groups(Stream& stream, const KeyGroups& groups, const ReduceSpec& spec,
                                         Span<const PartitionStats::HotGroup> keys) {
  const std::uint32_t samples_per_key = groups.get_max_sizes().group_runs;
  DeviceArray<RunSample> samples(stream);
  samples.reset_filled(0, keys.size * samples_per_key);
  launch(stream, samples.size(), SampleKeyRuns{spec, groups.get_table(), keys.data, samples_per_key, samples.data()});
  return samples;
}

KeyGroupInfo make_key_group_info(const KeyGroups& groups, std::span<const RunSample> samples) {
  KeyGroupInfo rows{.output_row_count = samples[0].output_row_count};
  for (const RunSample& sample : samples) {
    if (sample.count == 0) break;
    KeyGroupInfo::Input& input = rows.inputs.emplace_back(KeyGroupInfo::Input{sample.input, sample.count});
    for (std::uint64_t row = 0; row < RunSample::kMaxRowCount && !sample.encoded_rows[row].empty(); ++row) {
      const ByteSpan encoded_row = sample.encoded_rows[row];
      Buffer<char>& copy = input.encoded_rows.emplace_back();
      copy.reset(encoded_row.size);
      if (encoded_row.size <= sizeof sample.copies[row]) {
        memcpy(copy.data(), sample.copies[row], encoded_row.size);
      } else {
        ScopedStreamLease(groups.get_context())
            .get_stream()
            .download({{copy.data(), encoded_row.data, encoded_row.size}});
      }
    }
  }
  rows.key =
      to_string_view(EncodedRow{rows.inputs.back().encoded_rows[0].data()}.get_match_key(groups.get_suffix_bytes()));
  return rows;
}

KeyGroupInfo fetch_key_group_info(const KeyGroups& groups, const ReduceSpec& spec, std::uint64_t index) {
  ScopedStreamLease lease(groups.get_context());
  DeviceArray<PartitionStats::HotGroup> key(lease.get_stream());
  key.assign(std::array{PartitionStats::HotGroup{index}});
  const DeviceArray<RunSample> samples = sample_key_groups(lease.get_stream(), groups, spec, key.view());
  return make_key_group_info(groups, copy_array_to_host(lease.get_stream(), samples.view()));
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
