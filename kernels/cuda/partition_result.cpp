#include <atomic>

#include "kernels/core/output/row_formatter.hpp"
#include "kernels/cuda/format_rows.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// Formatted rows whose kernel may still be queued. It keeps the stream, so that one wait covers that kernel and the
/// first download.
class GpuText final : public DeviceText {
 public:
  /// `result` and `program` own the memory that the kernel reads.
  GpuText(DeviceContext& context, std::shared_ptr<const PartitionResult> result, ConstPtr<OutputProgram> program)
      : result_(std::move(result)), program_(std::move(program)), lease_(context), text_(lease_.get_stream()) {}

  Stream& get_stream() { return lease_.get_stream(); }
  void set_text(DeviceArray<char> text) { text_ = std::move(text); }

  std::uint64_t size() const override { return text_.size(); }

  void for_each_fragment(std::uint64_t max_bytes, const std::function<void(std::string_view)>& callback) override {
    TransferBuffer buffer;
    const std::span<char> fragment = buffer.reset_up_to(get_stream().get_pinned_pool(), min_value(max_bytes, size()));
    for (std::uint64_t offset = 0; offset < size(); offset += fragment.size()) {
      const std::uint64_t fragment_size = min_value<std::uint64_t>(fragment.size(), size() - offset);
      {
        const DeviceScope scope;
        get_stream().download_to(buffer, text_.data() + offset, fragment_size);
      }
      callback({fragment.data(), fragment_size});
    }
  }

 private:
  std::shared_ptr<const PartitionResult> result_;
  ConstPtr<OutputProgram> program_;
  StreamLease lease_;
  DeviceArray<char> text_;
};

class GpuPartitionResult final : public PartitionResult, public std::enable_shared_from_this<GpuPartitionResult> {
 public:
  GpuPartitionResult(std::shared_ptr<const KeyGroups> groups, ConstPtr<ReduceSpec> spec, Stream& stream)
      : groups_(std::move(groups)),
        spec_(std::move(spec)),
        counts_(stream, *spec_, *groups_),
        row_bytes_(groups_->get_mean_row_bytes()) {}

  const PartitionStats& get_stats() const override { return counts_.get_stats(); }

  KeyGroupInfo get_key_group_info(std::uint64_t group) const override {
    const std::span<const RunSample> samples = counts_.find_samples(group);
    return samples.empty() ? fetch_key_group_info(*groups_, *spec_, group) : make_key_group_info(*groups_, samples);
  }

  WriteResult write(const ConstPtr<OutputProgram>& program, std::uint64_t begin, std::uint64_t end, std::uint64_t bytes,
                    Buffer<char>& out) const override {
    if (begin == end) return {};
    const ProfileRange range("write");
    DeviceContext& context = groups_->get_context();
    const ConstPtr<OutputProgram> device_program = context.upload_cached(program);
    ScopedStreamLease lease(context);
    TreeAggregator aggregator(lease.get_stream(), *groups_, counts_.get_row_counter(), *device_program, *program);
    const FormatRequest request = make_format_request(*program, *device_program, aggregator);
    const std::uint64_t max_size = saturating_add(out.size(), bytes);
    WriteResult written;
    do {
      const std::uint64_t size = out.size();
      const std::uint64_t remaining_bytes = min_value(max_size - size, context.get_sizes().output_batch_bytes);
      const FormattedBatch batch =
          format_batch(lease.get_stream(), request, begin + written.row_count, end, remaining_bytes);
      out.reserve(size + batch.text.size());
      lease.get_stream().download({{out.end(), batch.text.data(), batch.text.size()}});
      out.resize(size + batch.text.size());
      written = {written.row_count + batch.written.row_count, batch.written.error};
    } while (written.error.kind == WriteError::Kind::None && begin + written.row_count < end && out.size() < max_size);
    return written;
  }

  std::optional<WriteResult> write_on_device(const ConstPtr<OutputProgram>& program, std::uint64_t begin,
                                             std::uint64_t end, std::uint64_t bytes,
                                             std::unique_ptr<DeviceText>& out) const override {
    if (may_have_blank_rows_) return std::nullopt;
    const ProfileRange range("write");
    const DeviceScope scope;
    const ConstPtr<OutputProgram> device_program = groups_->get_context().upload_cached(program);
    auto text = std::make_unique<GpuText>(groups_->get_context(), shared_from_this(), device_program);
    WriteResult written;
    {
      TreeAggregator aggregator(text->get_stream(), *groups_, counts_.get_row_counter(), *device_program, *program);
      FormattedBatch batch = format_batch(
          text->get_stream(), make_format_request(*program, *device_program, aggregator), begin, end, bytes);
      text->set_text(std::move(batch.text));
      written = batch.written;
      if (batch.may_have_blank_rows) may_have_blank_rows_ = true;
    }
    if (may_have_blank_rows_) return std::nullopt;
    out = std::move(text);
    return written;
  }

 private:
  FormatRequest make_format_request(const OutputProgram& program, const OutputProgram& device_program,
                                    TreeAggregator& aggregator) const {
    const std::uint32_t max_source_rows =
        spec_->reduce_kind <= ReduceKind::Aggregate ? groups_->get_max_sizes().group_runs : 1;
    const bool copy_only = !groups_->get_context().uses_generic_path() && is_copy_only(program);
    return {counts_.get_items(), device_program, &aggregator, max_source_rows, copy_only};
  }

  FormattedBatch format_batch(Stream& stream, const FormatRequest& request, std::uint64_t begin, std::uint64_t end,
                              std::uint64_t bytes) const {
    // Overestimates by a quarter: measuring a few extra rows costs less than another batch.
    const std::uint64_t estimated_rows = (bytes + bytes / 4) / max_value<std::uint64_t>(row_bytes_, 1) + 1;
    // The source rows and the aggregate states may take as much memory as the text of the largest batch.
    const std::uint64_t bytes_per_row =
        request.max_source_rows * sizeof(KeyRun) + request.aggregator->get_state_bytes();
    const std::uint64_t max_row_count =
        groups_->get_context().get_sizes().device_output_batch_bytes / bytes_per_row + 1;
    const std::uint64_t rows = std::min({end - begin, estimated_rows, max_row_count, kMaxBatchRows});
    FormattedBatch batch = format_row_batch(stream, request, begin, rows, bytes);
    if (batch.written.row_count != 0) row_bytes_ = batch.text.size() / batch.written.row_count;
    return batch;
  }

  std::shared_ptr<const KeyGroups> groups_;
  ConstPtr<ReduceSpec> spec_;  // points to device memory
  OutputCounts counts_;
  mutable std::atomic<std::uint64_t> row_bytes_;  // mean row size of the last batch
  mutable std::atomic<bool> may_have_blank_rows_ = false;
};

}  // namespace

std::shared_ptr<const PartitionResult> KeyGroups::reduce(const ConstPtr<ReduceSpec>& spec) const {
  const ProfileRange range("reduce");
  const ConstPtr<ReduceSpec> device_spec = context_->upload_cached(spec);
  ScopedStreamLease lease(*context_);
  return std::make_shared<GpuPartitionResult>(shared_from_this(), device_spec, lease.get_stream());
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
