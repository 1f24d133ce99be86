// Fetches byte ranges over HTTP, many at once, on connections that it keeps open.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "Core/Base/Bytes.h"

namespace sluice {

struct HttpRange {
  std::string url;
  uint64_t offset = 0;
  uint64_t bytes = 0;  // At least one.
};

struct HttpAnswer {
  Bytes body;                          // All of the range that lies within the file.
  std::optional<uint64_t> file_bytes;  // A server need not say.
  std::string failure;  // If not empty, why there is nothing else: a clause for a message.
  bool was_interrupted = false;
  bool is_absent = false;  // The failure is that the server has no such file.
  std::string edition;     // Its ETag or time of change, if the server gives one.
};

// Thread-safe.
class HttpClient {
 public:
  // Destroying the ticket cancels the request.
  struct Ticket {
    std::future<HttpAnswer> answer;
  };

  virtual ~HttpClient() = default;

  // Returns at once. Transient failures are retried, a busy server is given time, and every request
  // gets an answer.
  virtual std::shared_ptr<Ticket> Fetch(HttpRange range) = 0;
  // Fails all requests that have no answer yet.
  virtual void Interrupt() = 0;
};

// Throws Error in a build without libcurl.
std::unique_ptr<HttpClient> NewHttpClient(double timeout_seconds);

}  // namespace sluice
