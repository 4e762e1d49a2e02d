// Parses, encodes and partitions one chunk at a time, on a stream of its own.
#pragma once

#include "kernels/cuda/row_partitioner.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// Reuses its stream and its arrays across chunks, so that only the output batch is allocated per chunk.
class GpuChunkScanner final : public ChunkScanner {
 public:
  explicit GpuChunkScanner(std::shared_ptr<DeviceContext> context) : context_(std::move(context)), lease_(*context_) {}

  std::span<char> get_buffer(std::size_t size) override {
    const DeviceScope scope;
    lease_.get_stream().wait();
    return buffer_.reset(lease_.get_stream().get_pinned_pool(), size);
  }

  ScanResult find_rows(const ConstPtr<ScanSpec>& spec, ByteSpan text, bool last) override {
    const ProfileRange range("parse");
    const DeviceScope scope;
    lease_.get_stream().wait();
    spec_ = spec;
    device_spec_ = context_->upload_cached(spec);
    text_ = text;
    return parser_.find_rows(*spec, buffer_, text, last);
  }

  ChunkDiagnostics encode_rows(std::uint64_t first_line) override {
    const ProfileRange range("encode");
    const DeviceScope scope;
    return encoder_.encode_rows(*device_spec_, parser_.locate_rows(first_line), *spec_, text_);
  }

  PartitionedBatch partition_rows(const ConstPtr<RangePartitioner>& partitioner, bool /*transient*/) override {
    const ProfileRange range("partition");
    const DeviceScope scope;
    device_partitioner_ = context_->upload_cached(partitioner);
    return partitioner_.partition_rows(context_, *device_partitioner_, encoder_.get_encoded_rows());
  }

  // For operators that change the encoded rows before `partition_rows`.
  std::uint32_t get_input() const { return spec_->input; }
  EncodedRows& get_encoded_rows() { return encoder_.get_encoded_rows(); }
  Stream& get_stream() { return lease_.get_stream(); }

 private:
  std::shared_ptr<DeviceContext> context_;
  ConstPtr<ScanSpec> spec_;
  ConstPtr<ScanSpec> device_spec_;
  ConstPtr<RangePartitioner> device_partitioner_;
  ByteSpan text_;
  TransferBuffer buffer_;
  StreamLease lease_;
  Parser parser_{lease_.get_stream(), context_->uses_generic_path()};
  RowEncoder encoder_{lease_.get_stream()};
  RowPartitioner partitioner_{lease_.get_stream()};
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
