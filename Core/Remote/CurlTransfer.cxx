#include "Core/Remote/CurlTransfer.h"

#include <algorithm>
#include <new>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kProgressBytes = 4096;

CurlTransfer::Outcome Failed(std::string why, bool may_pass) {
  return {{.failure = std::move(why)}, may_pass};
}

CurlTransfer::Outcome Refused(long status, double retry_after) {
  std::string why = Text("the server answered with status ", status);
  if (status == 404 || status == 410)
    why = Text("the server has no such file (status ", status, ")");
  if (status == 401 || status == 403) why += "; if it needs a password, put that in ~/.netrc";
  CurlTransfer::Outcome outcome = Failed(why, status == 408 || status == 425 || status >= 500);
  // Some services report a rate limit as 403 or as an error of their own, with Retry-After.
  outcome.is_busy =
      status == 429 || status == 503 || (retry_after > 0 && (outcome.may_pass || status == 403));
  outcome.retry_after = retry_after;
  outcome.answer.is_absent = status == 404 || status == 410;
  return outcome;
}

bool MayPass(CURLcode code) {
  constexpr std::array kPassing{CURLE_COULDNT_RESOLVE_HOST,
                                CURLE_COULDNT_CONNECT,
                                CURLE_SSL_CONNECT_ERROR,
                                CURLE_SEND_ERROR,
                                CURLE_RECV_ERROR,
                                CURLE_GOT_NOTHING,
                                CURLE_HTTP2,
                                CURLE_HTTP2_STREAM};
  return std::ranges::count(kPassing, code) > 0;
}

}  // namespace

CurlTransfer::CurlTransfer(double timeout_seconds)
    : handle_(curl_easy_init()), timeout_seconds_(timeout_seconds) {
  if (handle_ == nullptr) throw std::bad_alloc();
  curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle_, CURLOPT_USERAGENT, "Sluice");
  curl_easy_setopt(handle_, CURLOPT_NETRC, static_cast<long>(CURL_NETRC_OPTIONAL));
  curl_easy_setopt(handle_, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle_, CURLOPT_MAXREDIRS, 5L);
#if LIBCURL_VERSION_NUM >= 0x075500
  curl_easy_setopt(handle_, CURLOPT_PROTOCOLS_STR, "http,https");
#else
  curl_easy_setopt(handle_, CURLOPT_PROTOCOLS, static_cast<long>(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
  // The library leaves this variable to its callers.
  if (const char* bundle = std::getenv("CURL_CA_BUNDLE")) {
    curl_easy_setopt(handle_, CURLOPT_CAINFO, bundle);
  }
  curl_easy_setopt(handle_, CURLOPT_HEADERFUNCTION, OnHeader);
  curl_easy_setopt(handle_, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(handle_, CURLOPT_WRITEFUNCTION, OnBody);
  curl_easy_setopt(handle_, CURLOPT_WRITEDATA, this);
}

void CurlTransfer::Begin(const HttpRange& range) {
  offset_ = range.offset;
  bytes_ = range.bytes;
  progress_ = {};
  body_.clear();
  body_.reserve(bytes_);
  overflowed_ = false;
  sent_ = {};
  edition_.clear();
  curl_easy_setopt(handle_, CURLOPT_URL, range.url.c_str());
  curl_easy_setopt(handle_, CURLOPT_RANGE, Text(offset_, "-", offset_ + bytes_ - 1).c_str());
}

CurlTransfer::Outcome CurlTransfer::End(CURLcode code) {
  if (code == CURLE_OPERATION_TIMEDOUT) {
    return Failed(Text("the server did not answer within ", timeout_seconds_, " s"), true);
  }
  if (code == CURLE_PARTIAL_FILE) return Failed("the server's answer was cut short", true);
  if (code != CURLE_OK && !overflowed_) return Failed(curl_easy_strerror(code), MayPass(code));

  long status = 0;
  curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
  if (status == 206) return JudgeRange();
  if (status == 416) return {{.file_bytes = sent_.file_bytes}};
  if (status != 200) {
    curl_off_t retry_after = 0;
    curl_easy_getinfo(handle_, CURLINFO_RETRY_AFTER, &retry_after);
    return Refused(status, static_cast<double>(std::max<curl_off_t>(retry_after, 0)));
  }
  if (offset_ > 0 || overflowed_) {
    return Failed("the server ignores range requests. Use one that honours them, such as nginx",
                  false);
  }
  const uint64_t file_bytes = body_.size();
  return {{.body = std::move(body_), .file_bytes = file_bytes, .edition = edition_}};
}

CurlTransfer::Outcome CurlTransfer::JudgeRange() {
  const uint64_t file_bytes = sent_.file_bytes.value_or(UINT64_MAX);
  if (overflowed_ || sent_.first_byte != offset_ || file_bytes < offset_ + body_.size()) {
    return Failed("the server answered with another range than the one asked for", false);
  }
  const uint64_t expected = std::min(bytes_, file_bytes - offset_);
  if (body_.empty() && expected > 0) {
    return Failed(Text("the server's answer was short, with 0 of ", expected, " bytes"), true);
  }
  // A server may limit the size of its answers.
  const bool is_partial = body_.size() < expected;
  return {.answer = {.body = std::move(body_), .file_bytes = sent_.file_bytes, .edition = edition_},
          .is_partial = is_partial};
}

size_t CurlTransfer::OnHeader(char* data, size_t size, size_t count, void* self) {
  const std::string_view line(data, size * count);
  ContentRange& sent = static_cast<CurlTransfer*>(self)->sent_;
  // The answer after a redirection has headers of its own.
  if (line.starts_with("HTTP/")) sent = {};
  if (const auto range = ParseContentRange(line)) sent = *range;
  const std::string name = Lowered(line.substr(0, line.find(':')));
  if (name == "etag" || name == "last-modified") static_cast<CurlTransfer*>(self)->edition_ += line;
  return size * count;
}

// Stops at once if the server sends more than was asked for, which could be a terabyte.
size_t CurlTransfer::OnBody(char* data, size_t size, size_t count, void* self) {
  auto& transfer = *static_cast<CurlTransfer*>(self);
  const size_t had = transfer.body_.size();
  transfer.overflowed_ = size * count > transfer.bytes_ - had;
  if (transfer.overflowed_) return 0;
  Append(transfer.body_, AsBytes({data, size * count}));
  if (transfer.body_.size() / kProgressBytes != had / kProgressBytes) transfer.progress_ = {};
  return size * count;
}

}  // namespace sluice
