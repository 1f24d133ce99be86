// Fetches named bytes, such as pages, from the ranks that hold them.
#pragma once

#include <thread>

#include "Core/Base/LruCache.h"
#include "Core/Parallel/RemoteCalls.h"

namespace sluice {

// A thousand ranks may want one page, as they do when all seeds start in one piece. So a request
// climbs a tree whose root is the holder, after Karger et al., 1997. A rank that is asked for
// something once passes the request on, and the reply goes straight back. Asked again, it fetches a
// copy and answers for itself. Up to 8 ranks, each asks the holder directly.
//
// Every rank must keep calling Serve until no rank is fetching. Only Fetch may be called from other
// threads than the one that made this. All Fetchers use the same message tags, so only one may be
// in use on a communicator at a time.
class Fetcher {
 public:
  // Appends what this rank holds under a name. It may throw only std::bad_alloc, which becomes an
  // Error on the rank that asked.
  using Produce = std::function<void(ByteView name, Bytes& out)>;

  struct Request {
    int holder = 0;  // Another rank.
    Bytes name;
  };

  // Names something by these values, one after the other.
  template <class... Values>
  requires(std::has_unique_object_representations_v<Values>&&...) static Request
      RequestFor(int holder, const Values&... values) {
    Request wanted{holder, {}};
    (AppendValue(wanted.name, values), ...);
    return wanted;
  }

  Fetcher(Communicator& ranks, Produce produce);

  // Waits for all the replies, and then calls deliver(position in `wanted`, bytes) for each, in any
  // order. Throws Error if a rank had no memory for its answer.
  void Fetch(std::span<const Request> wanted, const std::function<void(size_t, ByteView)>& deliver);
  // Sends this rank's requests, answers or forwards the other ranks', and hands out replies.
  void Serve();
  // Drops the copies. Call it on all ranks when what a name stands for may change.
  void Forget();

 private:
  struct Copy {
    Bytes bytes;

    [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(bytes); }
  };
  struct Asker {
    Caller caller;
    uint64_t ticket = 0;  // Which of its requests it is.
  };

  [[nodiscard]] int NextToward(int holder) const;
  void Handle(const Caller& caller, ByteView message);
  [[nodiscard]] bool NoteAsking(ByteView key);
  void PassOnCopies(ByteView reply);

  Communicator& ranks_;
  int rank_ = ranks_.rank();
  int rank_count_ = ranks_.size();
  Produce produce_;
  std::thread::id serving_thread_ = std::this_thread::get_id();
  RemoteCalls calls_{rank_, Tag::kFetchRequest, Tag::kFetchReply};

  // A key is a holder's rank followed by a name. A ticket numbers a request within its call.
  RemoteCalls::Call for_copies_{calls_};
  std::vector<uint64_t> asked_;                 // Checksums of recent keys.
  std::map<Bytes, std::vector<Asker>> askers_;  // Of the copies that are on their way.
  std::map<uint64_t, Bytes> keys_;              // Of the same, by their tickets.
  uint64_t next_ticket_ = 0;
  LruCache<Bytes> copies_{8 * kMiB};
};

}  // namespace sluice
