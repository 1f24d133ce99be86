// One try at one range, and what the server's answer to it means.
#pragma once

#include <curl/curl.h>

#include <optional>

#include "Core/Base/Stopwatch.h"
#include "Core/Remote/ContentRange.h"
#include "Core/Remote/HttpClient.h"

namespace sluice {

// One object serves many ranges in turn. Not thread-safe.
class CurlTransfer {
 public:
  struct Outcome {
    HttpAnswer answer;
    bool may_pass = false;    // A failure that is worth another try.
    bool is_busy = false;     // The server asks for fewer requests.
    double retry_after = 0;   // In seconds, if the server says how long to wait.
    bool is_partial = false;  // The answer is only the start of the range, and there may be more.
  };

  explicit CurlTransfer(double timeout_seconds);
  CurlTransfer(const CurlTransfer&) = delete;
  CurlTransfer& operator=(const CurlTransfer&) = delete;
  ~CurlTransfer() { curl_easy_cleanup(handle_); }

  [[nodiscard]] CURL* handle() const { return handle_; }

  void Begin(const HttpRange& range);
  // Whether the server has sent less than a few KiB within the timeout.
  [[nodiscard]] bool HasStalled() const { return progress_.Seconds() > timeout_seconds_; }
  Outcome End(CURLcode code);

 private:
  static size_t OnHeader(char* data, size_t size, size_t count, void* self);
  static size_t OnBody(char* data, size_t size, size_t count, void* self);
  [[nodiscard]] Outcome JudgeRange();

  CURL* handle_;
  double timeout_seconds_;
  uint64_t offset_ = 0;
  uint64_t bytes_ = 0;
  Stopwatch progress_;
  Bytes body_;
  bool overflowed_ = false;
  ContentRange sent_;
  std::string edition_;
};

}  // namespace sluice
