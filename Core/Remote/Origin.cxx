#include "Core/Remote/Origin.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "Core/Remote/FileUrl.h"
#include "Core/Remote/HttpClient.h"

namespace sluice {
namespace {

// The first request also tells a file's size, and most files that are read whole are smaller.
constexpr uint64_t kHeadBytes = 64 << 10;
constexpr uint64_t kMaxWebFileBytes = uint64_t{1} << 50;

class WebFile final : public ReadableFile {
 public:
  // Without a size, it asks the server now.
  WebFile(HttpClient& client, std::string name, std::string url, std::optional<uint64_t> size)
      : client_(client), name_(std::move(name)), url_(std::move(url)), size_(size.value_or(0)) {
    if (size) return;
    HttpAnswer answer = Await(*client_.Fetch({url_, 0, kHeadBytes}), "open");
    head_ = std::move(answer.body);
    size_ = answer.file_bytes ? *answer.file_bytes : FindSize();
  }

  [[nodiscard]] uint64_t Size() const override { return size_; }

  void Read(uint64_t offset, ByteSpan out) const override {
    if (out.empty()) return;
    if (offset + out.size() <= head_.size()) {
      std::copy_n(head_.data() + offset, out.size(), out.data());
      return;
    }
    const HttpAnswer answer = Await(*TicketFor({offset, out.size()}), "read");
    const bool is_whole = answer.body.size() == out.size();
    const uint64_t found =
        answer.file_bytes.value_or(is_whole ? size_ : offset + answer.body.size());
    if (found != size_ || !is_whole) {
      throw CorruptData(name_, Text("it has changed or is truncated, with ", found,
                                    " bytes instead of ", std::max(size_, offset + out.size())));
    }
    std::ranges::copy(answer.body, out.data());
  }

  void WillRead(uint64_t offset, uint64_t bytes) const override {
    auto ticket = client_.Fetch({url_, offset, bytes});
    const std::lock_guard lock(mutex_);
    announced_.emplace(Range(offset, bytes), std::move(ticket));
  }

 private:
  using Range = std::pair<uint64_t, uint64_t>;

  // Finds the size where the server does not report it, by probing ever further on and then
  // bisecting.
  [[nodiscard]] uint64_t FindSize() const {
    if (head_.size() < kHeadBytes) return head_.size();
    uint64_t at_least = kHeadBytes;
    uint64_t at_most = kMaxWebFileBytes;
    while (at_least < at_most) {
      const uint64_t offset = at_least + std::min(at_least - kHeadBytes, (at_most - at_least) / 2);
      const HttpAnswer answer = Await(*client_.Fetch({url_, offset, kHeadBytes}), "open");
      if (answer.file_bytes) return *answer.file_bytes;
      if (!answer.body.empty()) at_least = offset + answer.body.size();
      if (answer.body.size() < kHeadBytes) at_most = offset + answer.body.size();
    }
    return at_least;
  }

  [[nodiscard]] HttpAnswer Await(HttpClient::Ticket& ticket, std::string_view action) const {
    HttpAnswer answer = ticket.answer.get();
    if (answer.was_interrupted) throw Aborted();
    if (answer.failure.empty()) return answer;
    throw Error("Cannot ", action, " ", Quoted(name_), ": ", answer.failure, ".");
  }

  [[nodiscard]] std::shared_ptr<HttpClient::Ticket> TicketFor(const Range& range) const {
    const std::lock_guard lock(mutex_);
    auto announced = announced_.extract(range);
    return announced ? announced.mapped() : client_.Fetch({url_, range.first, range.second});
  }

  HttpClient& client_;
  std::string name_;
  std::string url_;
  uint64_t size_;
  Bytes head_;
  mutable std::mutex mutex_;
  mutable std::multimap<Range, std::shared_ptr<HttpClient::Ticket>> announced_;
};

// Its paths are URLs without the query.
class WebServer final : public FileSystem {
 public:
  explicit WebServer(const Url& url)
      : client_(NewHttpClient(NetworkTimeoutSeconds())),
        root_(url.scheme + "://" + url.authority),
        query_(EncodeUrlText(url.query)) {}

  std::unique_ptr<ReadableFile> Open(const std::string& path) override {
    return std::make_unique<WebFile>(*client_, path, UrlOf(path), std::nullopt);
  }
  std::unique_ptr<ReadableFile> OpenSized(const std::string& path, uint64_t bytes) override {
    return std::make_unique<WebFile>(*client_, path, UrlOf(path), bytes);
  }
  [[nodiscard]] bool IsRemote() const override { return true; }
  void Interrupt() override { client_->Interrupt(); }

  std::unique_ptr<FileLock> TryLock(const std::string& /*path*/, LockKind /*kind*/) override {
    return std::make_unique<FileLock>();
  }
  // Servers need not list folders, so a missing file shows only when it is read.
  bool Exists(const std::string& /*path*/) override { return true; }
  std::string Resolve(const std::string& path) override { return path; }

  std::unique_ptr<WritableFile> Create(const std::string& path) override { Refuse(path); }
  void Rename(const std::string& /*from*/, const std::string& to) override { Refuse(to); }
  bool Remove(const std::string& /*path*/) override { return false; }
  void CreateFolder(const std::string& path) override { Refuse(path); }
  std::vector<std::string> ListFolder(const std::string& path) override { Refuse(path); }
  void SyncFolder(const std::string& path) override { Refuse(path); }

 private:
  [[noreturn]] static void Refuse(const std::string& path) {
    throw Error("Cannot change ", Quoted(path), ": a URL can only be read.");
  }

  [[nodiscard]] std::string UrlOf(const std::string& path) const {
    return root_ + EncodeUrlText(path.substr(root_.size())) + query_;
  }

  std::unique_ptr<HttpClient> client_;
  std::string root_;
  std::string query_;
};

}  // namespace

Origin FindOrigin(const std::string& path_or_url) {
  const auto url = ParseFileUrl(path_or_url);
  if (!url) return {{std::shared_ptr<void>(), &LocalFileSystem()}, path_or_url};
  if (url->scheme != "http" && url->scheme != "https") {
    throw Error("FileName ", Quoted(url->WithoutQuery()), " is neither a path nor an http(s) URL.");
  }
  return {std::make_shared<WebServer>(*url), url->WithoutQuery()};
}

}  // namespace sluice
