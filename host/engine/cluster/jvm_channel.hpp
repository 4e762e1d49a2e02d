// RPC over pipes to the parent JVM, which gives this process access to Spark and to Hadoop file systems.
//
// request: kind:u8, first:i64, second:i64, size:i32, bytes
// response: any number of parts (size:i32, bytes), then -1 for success, or -2 and a part with the error message
//
// Integers are little-endian. The peer is host/spark/tenon_spark/java/NativeChannel.java.
#pragma once

#include <functional>
#include <mutex>

#include "host/io/filesystem/remote_file_system.hpp"
#include "kernels/core/types.hpp"

namespace tenon::cluster {

enum class RequestType : char {
  // File system requests. Two paths are separated by a NUL byte.
  Status = 's',  // returns size (-1 for a directory), modification time and identity; no parts if not found
  Names = 'n',
  Read = 'r',  // returns `second` bytes from offset `first`
  Upload = 'u',
  Rename = 'm',

  // Worker requests.
  Descriptor = 'b',
  Input = 'i',  // returns the task's splits, or its shuffle blocks in any order
  Emit = 'e',   // sends a block to reduce task `first`, or the task result if `first` is -1; no response

  // Coordinator requests. Run, Map and Reduce carry a task descriptor and return the task results.
  Claim = 'C',  // creates the output directory, which is removed unless it is committed
  Add = 'A',    // queues one task's splits for the next Run or Map; no response
  Run = 'X',
  Map = 'M',  // `first` is the reduce task count
  Reduce = 'R',
  Commit = 'K',  // removes the staging directory, whose path it carries, and writes _SUCCESS
};

/// The channel on standard input and output. Paths with a URI scheme are read through it.
class JvmChannel final : public io::RemoteFileSystem {
 public:
  using Use = std::function<void(std::string_view)>;

  explicit JvmChannel(CancellationToken cancel);
  JvmChannel(const JvmChannel&) = delete;
  JvmChannel& operator=(const JvmChannel&) = delete;
  ~JvmChannel() override = default;

  /// Sends a request and calls `use` with each part of the response. If `use` is empty, no response is read.
  void send_request(RequestType kind, std::string_view bytes, const Use& use, std::int64_t first = 0,
                    std::int64_t second = 0);
  std::vector<std::string> send_request(RequestType kind, std::string_view bytes = {}, std::int64_t first = 0);

  void send_paths(RequestType kind, const std::string& from, const std::string& to) {
    send_request(kind, from + '\0' + to);
  }

  std::optional<io::FileStatus> get_status(const std::string& uri) override;
  std::vector<std::string> list_directory(const std::string& directory) override {
    return send_request(RequestType::Names, directory);
  }
  std::shared_ptr<const RandomAccessSource> open_file(const std::string& uri) override;

 private:
  void receive(std::span<char> out) const;
  std::int32_t receive_part();

  CancellationToken cancel_;
  std::mutex mutex_;
  std::string part_;
};

/// Returns `path` as an absolute path. A URI is returned unchanged.
std::string make_absolute_path(const std::string& path);

/// An output file. If its path is a URI, it is written to a local temporary file and then uploaded by the JVM.
class StagedUpload {
 public:
  explicit StagedUpload(std::string path);

  const std::string& local_path() const { return local_path_; }
  void upload(JvmChannel& channel) const;

 private:
  std::string path_;
  std::string local_path_;
};

}  // namespace tenon::cluster
