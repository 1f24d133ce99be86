// Requests to other ranks and their replies, for threads that may not call MPI themselves.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "Core/Parallel/Communicator.h"

namespace sluice {

// Names the call that a request belongs to, so that its reply finds the way back.
struct Caller {
  int64_t rank = 0;
  uint64_t call = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
  auto operator<=>(const Caller&) const = default;
};

// Any thread can make a Call. The pipeline's thread carries the messages, so on every rank it must
// keep calling Serve until no rank has a call open. A rank may send requests to itself.
class RemoteCalls {
 public:
  // Gets each request that arrives. It may reply at once or later, in parts, or forward it.
  using Handler = std::function<void(const Caller& caller, ByteView request)>;

  // Sends any number of requests, and takes their replies in the order in which they come. It must
  // take them all, or one would still be in flight when the job ends.
  class Call {
   public:
    explicit Call(RemoteCalls& calls);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    [[nodiscard]] Caller caller() const { return {calls_.rank_, number_}; }
    void Send(int rank, Bytes request);
    // Waits for a reply. The pipeline's thread must give `serve`, as no other can bring it.
    Message Receive(const std::function<void()>& serve = {});
    std::optional<Message> TryReceive();

   private:
    friend class RemoteCalls;
    RemoteCalls& calls_;
    uint64_t number_ = 0;
    std::condition_variable replied_;
    std::deque<Message> replies_;
  };

  RemoteCalls(int rank, Tag request_tag, Tag reply_tag)
      : rank_(rank), request_tag_(request_tag), reply_tag_(reply_tag) {}

  // Serve, Reply and Forward are for the pipeline's thread. Serve sends this rank's requests,
  // handles the other ranks', and hands replies to their calls.
  void Serve(Communicator& ranks, const Handler& handle);
  // A reply that has room for a Caller after its bytes is not copied.
  void Reply(Communicator& ranks, const Caller& caller, Bytes reply);
  // Passes a request on to another rank, which replies to the original caller.
  void Forward(Communicator& ranks, int rank, const Caller& caller, Bytes request) const;

 private:
  struct Request {
    int receiver = 0;
    Caller caller;
    Bytes bytes;
  };

  void Deliver(uint64_t call, Message reply);

  int rank_;
  Tag request_tag_;
  Tag reply_tag_;
  std::mutex mutex_;
  std::vector<Request> unsent_;
  std::map<uint64_t, Call*> open_;
  uint64_t next_call_ = 0;
};

}  // namespace sluice
