// Adapts the converter's input and output to Arrow's stream interfaces.
#pragma once

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "host/io/formats/ipc/converter_input.hpp"

namespace tenon::io {

class ArrowFile final : public arrow::io::RandomAccessFile {
 public:
  using RandomAccessFile::ReadAt;

  ArrowFile(const ConverterRequest& request, std::uint32_t file) : file_(request, file) {}

  /// Thread-safe: all threads read their pages through this method.
  arrow::Result<std::int64_t> ReadAt(std::int64_t offset, std::int64_t size, bool may_be_short, void* out) override {
    if (offset < 0 || size < 0) return arrow::Status::IOError("an offset or size is negative");
    const auto done =
        static_cast<std::int64_t>(file_.read(offset, {static_cast<char*>(out), static_cast<std::size_t>(size)}));
    if (done < size && !may_be_short) return arrow::Status::IOError("the file is truncated");
    return done;
  }

  arrow::Result<std::int64_t> Read(std::int64_t size, void* out) override {
    ARROW_ASSIGN_OR_RAISE(size, ReadAt(position_, size, true, out));
    position_ += size;
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size));
    ARROW_ASSIGN_OR_RAISE(size, Read(size, buffer->mutable_data()));
    return arrow::SliceBuffer(std::move(buffer), 0, size);
  }

  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_.size()); }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  ConverterInput file_;
  std::int64_t position_ = 0;
};

class FrameSink final : public arrow::io::OutputStream {
 public:
  using OutputStream::Write;

  arrow::Status Write(const void* data, std::int64_t size) override {
    send_frame(Frame::Kind::Text, 0, 0, {static_cast<const char*>(data), static_cast<std::size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::int64_t position_ = 0;
};

}  // namespace tenon::io
