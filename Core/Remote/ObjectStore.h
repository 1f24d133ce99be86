// Many small files under one name, any of which may be absent: a folder, or a URL.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Core/Base/Bytes.h"

namespace sluice {

// Read-only and thread-safe. Failures throw Error and name the object.
class ObjectStore {
 public:
  struct Part {
    Bytes bytes;                   // All of the range that lies within the object.
    std::optional<uint64_t> size;  // Of the whole object. A server need not say.
    std::string edition;           // What a server says changes with the object, if anything.
  };
  // Waits for the part, once. Nothing if there is no such object.
  using Pending = std::function<std::optional<Part>()>;

  virtual ~ObjectStore() = default;

  // Fit for messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual bool IsRemote() const = 0;

  // Several may be under way at once. Keys have slashes between their parts.
  virtual Pending Fetch(const std::string& key, uint64_t offset, uint64_t bytes) = 0;
  // The names at the top. A server lists none.
  [[nodiscard]] virtual std::vector<std::string> List() const = 0;
  // Differs once a folder's objects have changed. It is always 0 for a server.
  [[nodiscard]] virtual uint64_t Stamp() const = 0;
  // Makes fetches that are waiting for a network throw Aborted now.
  virtual void Interrupt() = 0;

  std::atomic<int64_t> reads = 0;
  std::atomic<int64_t> bytes_read = 0;
};

// Null unless it is a URL or a folder. Nothing is read yet. Throws Error, naming FileName.
std::unique_ptr<ObjectStore> OpenObjectStore(const std::string& path_or_url);

}  // namespace sluice
