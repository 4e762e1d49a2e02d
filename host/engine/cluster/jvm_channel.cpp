#include "host/engine/cluster/jvm_channel.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "host/engine/plan/serialization.hpp"

namespace tenon::cluster {
namespace {

constexpr std::int32_t kEnd = -1;

[[noreturn]] void throw_channel_closed() { io::throw_error(Message("the link to Spark was cut")); }

class RemoteSource final : public RandomAccessSource {
 public:
  RemoteSource(JvmChannel& channel, std::string uri, const io::FileStatus& status)
      : channel_(channel), uri_(std::move(uri)), status_(status) {}

  std::uint64_t size() const override { return status_.st_size; }

  void read(std::uint64_t offset, std::span<char> out) const override {
    channel_.send_request(
        RequestType::Read, uri_, [&](std::string_view bytes) { bytes.copy(out.data(), out.size()); },
        static_cast<std::int64_t>(offset), std::ssize(out));
  }

  bool has_changed() const override {
    const std::optional<io::FileStatus> now = channel_.get_status(uri_);
    return !now || now->st_size != status_.st_size || now->st_mtime != status_.st_mtime;
  }

 private:
  JvmChannel& channel_;
  std::string uri_;
  io::FileStatus status_;
};

}  // namespace

JvmChannel::JvmChannel(CancellationToken cancel) : cancel_(cancel) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  io::increase_pipe_size(STDIN_FILENO);
  io::increase_pipe_size(STDOUT_FILENO);
}

void JvmChannel::receive(std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t size = read(STDIN_FILENO, out.data(), out.size());
    if (size == 0 || (size < 0 && errno != EINTR)) throw_channel_closed();
    if (size < 0) cancel_.throw_if_cancelled();
    out = out.subspan(std::max<ssize_t>(size, 0));
  }
}

std::int32_t JvmChannel::receive_part() {
  std::int32_t size = 0;
  receive({reinterpret_cast<char*>(&size), sizeof size});
  if (size < 0) return size;
  if (part_.size() < size + kPadding) part_.resize(size + kPadding);
  receive({part_.data(), static_cast<std::size_t>(size)});
  return size;
}

void JvmChannel::send_request(RequestType kind, std::string_view bytes, const Use& use, std::int64_t first,
                              std::int64_t second) {
  if (bytes.size() >= std::size_t{1} << 30) io::throw_error(Message("a message to Spark would have 1 GiB or more"));
  auto size = static_cast<std::int32_t>(bytes.size());
  BinaryArchive head;
  head(kind, first, second, size);
  const std::lock_guard lock(mutex_);
  if (!io::write_all(STDOUT_FILENO, head.take(), cancel_) || !io::write_all(STDOUT_FILENO, bytes, cancel_))
    throw_channel_closed();
  if (!use) return;
  while ((size = receive_part()) >= 0) use({part_.data(), static_cast<std::size_t>(size)});
  if (size == kEnd) return;
  size = receive_part();
  io::throw_error(Message("{}", part_.substr(0, size)));
}

std::vector<std::string> JvmChannel::send_request(RequestType kind, std::string_view bytes, std::int64_t first) {
  std::vector<std::string> parts;
  send_request(kind, bytes, [&](std::string_view part) { parts.emplace_back(part); }, first);
  return parts;
}

std::optional<io::FileStatus> JvmChannel::get_status(const std::string& uri) {
  const std::vector<std::string> answer = send_request(RequestType::Status, uri);
  errno = ENOENT;
  if (answer.empty()) return std::nullopt;
  io::FileStatus status{};
  status.st_size = std::stoll(answer.at(0));
  status.st_mode = status.st_size < 0 ? S_IFDIR : S_IFREG;
  status.st_mtime = std::stoll(answer.at(1));
  status.st_ino = std::hash<std::string>{}(answer.at(2));
  return status;
}

std::shared_ptr<const RandomAccessSource> JvmChannel::open_file(const std::string& uri) {
  const std::optional<io::FileStatus> found = get_status(uri);
  if (!found) io::throw_read_error(uri);
  return std::make_shared<RemoteSource>(*this, uri, *found);
}

std::string make_absolute_path(const std::string& path) {
  return io::is_uri(path) ? path : std::filesystem::absolute(path).string();
}

StagedUpload::StagedUpload(std::string path) : path_(std::move(path)), local_path_(path_) {
  if (!io::is_uri(path_)) return;
  const std::string name =
      std::to_string(std::hash<std::string>{}(path_)) + "-" + std::string(io::get_file_name(path_));
  local_path_ = io::join_path(get_default_temp_dir(), name);
}

void StagedUpload::upload(JvmChannel& channel) const {
  if (local_path_ != path_) channel.send_paths(RequestType::Upload, local_path_, path_);
}

}  // namespace tenon::cluster
