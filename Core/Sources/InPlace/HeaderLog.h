// What one rank has read of the files to interpret them, so that the others need not read it again.
#pragma once

#include <functional>
#include <unordered_map>

#include "Core/Remote/ObjectStore.h"
#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {

// Answers are filed under their questions. Equal ones, as the files of a series give, are kept
// once. Thread-safe.
class HeaderLog {
 public:
  HeaderLog() = default;
  // For a rank that replays another's log, and adds nothing to it.
  explicit HeaderLog(ByteView encoded);

  [[nodiscard]] bool is_replay() const { return is_replay_; }
  [[nodiscard]] Bytes Encode() const;

  // The answer that is in the log, or else what `find` gives.
  Bytes Answer(const std::string& question, const std::function<Bytes()>& find);

  // A file that is opened only for what the log lacks. `name` tells it from all others.
  std::shared_ptr<const ArrayFile> Logged(const std::string& name,
                                          std::function<std::shared_ptr<const ArrayFile>()> open);
  // The same for a store, which must outlive it.
  std::unique_ptr<ObjectStore> Logged(ObjectStore& store);

 private:
  bool is_replay_ = false;
  std::mutex mutex_;
  std::unordered_map<std::string, uint64_t> checksums_;
  std::unordered_map<uint64_t, Bytes> answers_;
  int64_t bytes_ = 0;
};

}  // namespace sluice
