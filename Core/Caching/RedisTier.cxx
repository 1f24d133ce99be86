#include "Core/Caching/RedisTier.h"

#include <hiredis.h>

#include <condition_variable>
#include <mutex>
#include <numeric>

#include "Core/Base/Environment.h"
#include "Core/Remote/QuietPipes.h"
#include "Core/Remote/Url.h"

namespace sluice {
namespace {

constexpr int kMaxConnections = 4;
// Keys expire, so that a server with no memory limit does not fill up with old data sets.
constexpr std::string_view kLifeSeconds = "604800";

using Reply = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

std::string KeyOf(const BlobId& id) { return Text("sluice:1:", id.high, ":", id.low); }

class Connection {
 public:
  Connection(const RedisAddress& address, double timeout_seconds)
      : name_(Text("Redis at ", address.host, ":", address.port)) {
    const auto microseconds = static_cast<int64_t>(timeout_seconds * 1e6);
    const timeval timeout{microseconds / 1'000'000, microseconds % 1'000'000};
    context_.reset(redisConnectWithTimeout(address.host.c_str(), address.port, timeout));
    if (!context_) throw std::bad_alloc();
    if (context_->err != 0 || redisSetTimeout(context_.get(), timeout) != REDIS_OK) Fail();
    LogIn();
    if (address.database == 0) return;
    Queue({"SELECT", Text(address.database)});
    Receive();
  }

  // Nothing is sent until the next Receive.
  void Queue(std::initializer_list<std::string_view> words) {
    std::vector<const char*> starts;
    std::vector<size_t> sizes;
    for (const std::string_view word : words) {
      starts.push_back(word.data());
      sizes.push_back(word.size());
    }
    const int count = static_cast<int>(words.size());
    if (redisAppendCommandArgv(context_.get(), count, starts.data(), sizes.data()) != REDIS_OK)
      Fail();
  }

  Reply Receive() {
    Reply reply = ReceiveAny();
    if (reply->type != REDIS_REPLY_ERROR) return reply;
    const std::string_view text(reply->str, reply->len);
    if (text.starts_with("NOAUTH"))
      throw Error(name_, " needs a password in SLUICE_REDIS_PASSWORD.");
    throw Error(name_, " answered ", Quoted(text.substr(0, 100)), ".");
  }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  [[noreturn]] void Fail() const {
    const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
    throw Error(name_, " cannot be reached: ", timed_out ? "it does not answer" : context_->errstr,
                ".");
  }

  Reply ReceiveAny() {
    void* reply = nullptr;
    if (redisGetReply(context_.get(), &reply) != REDIS_OK) Fail();
    return {static_cast<redisReply*>(reply), freeReplyObject};
  }

  // A server's error may repeat the command, so it is not shown.
  void LogIn() {
    const std::string user = EnvironmentVariable("SLUICE_REDIS_USER");
    const std::string password = EnvironmentVariable("SLUICE_REDIS_PASSWORD");
    if (password.empty()) return;
    user.empty() ? Queue({"AUTH", password}) : Queue({"AUTH", user, password});
    if (ReceiveAny()->type == REDIS_REPLY_ERROR) {
      throw Error(name_, " refused the password in SLUICE_REDIS_PASSWORD.");
    }
  }

  std::string name_;
  std::unique_ptr<redisContext, decltype(&redisFree)> context_{nullptr, redisFree};
};

class RedisTier final : public Tier {
 public:
  RedisTier(RedisAddress address, Complain complain)
      : address_(std::move(address)), complain_(std::move(complain)) {}

  void Get(std::span<const BlobId> ids, const Found& found) override {
    Use([&](Connection& server) {
      for (const BlobId& id : ids) server.Queue({"GET", KeyOf(id)});
      for (size_t at = 0; at < ids.size(); ++at) {
        const Reply reply = server.Receive();
        if (reply->type != REDIS_REPLY_STRING) continue;
        if (const auto blob = CheckedBlob(ids[at], AsBytes({reply->str, reply->len}))) {
          found(at, *blob, false);
        } else {
          complain_(server.name() + " holds damaged pages.");
        }
      }
    });
  }

  void Put(std::span<const Blob> blobs) override {
    Use([&](Connection& server) {
      for (const Blob& blob : blobs) {
        Bytes record;
        AppendChecked(record, blob);
        server.Queue({"SET", KeyOf(blob.id), AsText(record), "EX", kLifeSeconds});
      }
      for (size_t at = 0; at < blobs.size(); ++at) server.Receive();
    });
  }

  // Every claim is granted, since real claims would cost each miss another round trip.
  std::vector<size_t> Claim(std::span<const BlobId> ids, uint64_t /*since*/) override {
    std::vector<size_t> all(ids.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  uint64_t Mark() override { return 0; }
  void Abandon(std::span<const BlobId> /*ids*/) override {}

 private:
  // A connection that fails is dropped, since replies may still be on their way.
  void Use(const std::function<void(Connection&)>& work) {
    const QuietPipes quiet;
    std::unique_lock lock(mutex_);
    const int failures = failures_;
    freed_.wait(lock, [&] { return in_use_ < kMaxConnections; });
    // Threads that queued behind a timeout fail with it, rather than each wait for its own.
    if (failures_ != failures) std::rethrow_exception(failure_);
    std::unique_ptr<Connection> connection;
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
    ++in_use_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      if (!connection) connection = std::make_unique<Connection>(address_, timeout_seconds_);
      work(*connection);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --in_use_;
    freed_.notify_all();
    if (!failure) return idle_.push_back(std::move(connection));
    ++failures_;
    std::rethrow_exception(failure_ = failure);
  }

  RedisAddress address_;
  Complain complain_;
  double timeout_seconds_ = NetworkTimeoutSeconds();

  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::unique_ptr<Connection>> idle_;
  int in_use_ = 0;
  int failures_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Tier> OpenRedisTier(const RedisAddress& address, Tier::Complain complain) {
  return std::make_unique<RedisTier>(address, std::move(complain));
}

}  // namespace sluice
