#include "kernels/cuda/parse.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

ScanResult Parser::find_rows(const ScanSpec& spec, const TransferBuffer& buffer, ByteSpan text, bool last) {
  if (text.size > kMaxItemCount) throw DeviceError("a chunk is too large for the GPU");
  result_ = {};
  if (text.empty()) return {};
  text_.reset(text.size);
  stream_->upload_from(buffer, text_.data(), text);
  const auto regular_result = use_generic_path_ ? std::nullopt : regular_.count_rows(spec, text_.view(), last);
  is_regular_ = regular_result.has_value();
  result_ = regular_result ? *regular_result : general_.count_rows(spec.dialect, text_.view(), last);
  return {result_.consumed, result_.lines};
}

RowTable Parser::locate_rows(std::uint64_t first_line) {
  ends_.reset(result_.rows);
  RowTable rows{text_.view(), ends_.view(), first_line, {}};
  if (result_.rows == 0) return rows;
  if (is_regular_) {
    rows.masks = regular_.locate_rows(rows.text, ends_.span());
  } else {
    general_.locate_rows(rows.text, ends_.span());
  }
  return rows;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
