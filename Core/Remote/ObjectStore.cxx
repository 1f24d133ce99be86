#include "Core/Remote/ObjectStore.h"

#include <sys/stat.h>

#include <deque>

#include "Core/Base/FileSystem.h"
#include "Core/Base/Hash.h"
#include "Core/Remote/FileUrl.h"
#include "Core/Remote/HttpClient.h"

namespace sluice {
namespace {

bool IsFolder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string WithoutLastSlashes(std::string path) {
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

class FolderObjects final : public ObjectStore {
 public:
  explicit FolderObjects(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& name() const override { return path_; }
  [[nodiscard]] bool IsRemote() const override { return false; }
  void Interrupt() override {}

  // An object that cannot be looked at is not absent, and opening it says why.
  Pending Fetch(const std::string& key, uint64_t offset, uint64_t bytes) override {
    return [this, path = Text(path_, "/", key), offset, bytes]() -> std::optional<Part> {
      struct stat status {};
      if (lstat(path.c_str(), &status) != 0 && (errno == ENOENT || errno == ENOTDIR)) {
        if (IsFolder(path_)) return std::nullopt;
        throw Error(Quoted(path_), " has gone while it was being read.");
      }
      const auto file = LocalFileSystem().Open(path);
      Part part{Bytes(std::min(bytes, file->Size() - std::min(offset, file->Size()))),
                file->Size()};
      file->Read(offset, part.bytes);
      ++reads;
      bytes_read += std::ssize(part.bytes);
      return part;
    };
  }

  [[nodiscard]] std::vector<std::string> List() const override {
    std::vector<std::string> names = LocalFileSystem().ListFolder(path_);
    std::ranges::sort(names);
    return names;
  }

  // Writers replace an object by renaming, which its folder's time shows. So the walk goes from
  // the top down, and need not reach the last files of a large store.
  [[nodiscard]] uint64_t Stamp() const override {
    constexpr size_t kMostEntries = 1 << 15;
    uint64_t stamp = 0;
    std::deque<std::string> paths{path_};
    for (size_t seen = 0; !paths.empty() && seen < kMostEntries; ++seen, paths.pop_front()) {
      struct stat status {};
      if (stat(paths.front().c_str(), &status) != 0) continue;
      stamp += Checksum(
          AsBytes(paths.front()),
          Mix(status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec) + status.st_size);
      if (!S_ISDIR(status.st_mode) || seen + paths.size() >= kMostEntries) continue;
      std::vector<std::string> names = LocalFileSystem().ListFolder(paths.front());
      std::ranges::sort(names);
      for (const std::string& name : names) paths.push_back(Text(paths.front(), "/", name));
    }
    return stamp;
  }

 private:
  std::string path_;
};

class WebObjects final : public ObjectStore {
 public:
  explicit WebObjects(const Url& url)
      : client_(NewHttpClient(NetworkTimeoutSeconds())),
        name_(WithoutLastSlashes(url.WithoutQuery())),
        root_(Text(url.scheme, "://", url.authority, EncodeUrlText(WithoutLastSlashes(url.path)))),
        query_(EncodeUrlText(url.query)) {}

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] bool IsRemote() const override { return true; }
  [[nodiscard]] std::vector<std::string> List() const override { return {}; }
  [[nodiscard]] uint64_t Stamp() const override { return 0; }
  void Interrupt() override { client_->Interrupt(); }

  Pending Fetch(const std::string& key, uint64_t offset, uint64_t bytes) override {
    std::string url = root_.ends_with('/') ? root_ : root_ + "/";
    for (const char letter : key)
      url += letter == '?' ? "%3F" : EncodeUrlText(std::string(1, letter));
    auto ticket = client_->Fetch({url + query_, offset, bytes});
    return [this, key, ticket]() -> std::optional<Part> {
      HttpAnswer answer = ticket->answer.get();
      if (answer.was_interrupted) throw Aborted();
      ++reads;
      if (answer.is_absent) return std::nullopt;
      if (!answer.failure.empty())
        throw Error("Cannot read ", Quoted(Text(name_, "/", key)), ": ", answer.failure, ".");
      bytes_read += std::ssize(answer.body);
      return Part{std::move(answer.body), answer.file_bytes, std::move(answer.edition)};
    };
  }

 private:
  std::unique_ptr<HttpClient> client_;
  std::string name_;
  std::string root_;
  std::string query_;
};

}  // namespace

std::unique_ptr<ObjectStore> OpenObjectStore(const std::string& path_or_url) {
  const auto url = ParseFileUrl(path_or_url);
  if (!url) {
    if (!IsFolder(path_or_url)) return nullptr;
    return std::make_unique<FolderObjects>(WithoutLastSlashes(path_or_url));
  }
  if (url->scheme != "http" && url->scheme != "https")
    throw Error("FileName ", Quoted(url->WithoutQuery()), " is neither a path nor an http(s) URL.");
  return std::make_unique<WebObjects>(*url);
}

}  // namespace sluice
