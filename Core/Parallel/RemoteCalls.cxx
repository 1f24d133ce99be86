#include "Core/Parallel/RemoteCalls.h"

#include <thread>

namespace sluice {
namespace {

// Every message ends with its caller.
Caller TakeCaller(Bytes& message) {
  const auto caller = ByteReader(ByteView(message).last(sizeof(Caller))).Value<Caller>();
  message.resize(message.size() - sizeof(Caller));
  return caller;
}

}  // namespace

RemoteCalls::Call::Call(RemoteCalls& calls) : calls_(calls) {
  const std::lock_guard lock(calls_.mutex_);
  number_ = calls_.next_call_++;
  calls_.open_[number_] = this;
}

RemoteCalls::Call::~Call() {
  const std::lock_guard lock(calls_.mutex_);
  calls_.open_.erase(number_);
}

void RemoteCalls::Call::Send(int rank, Bytes request) {
  const std::lock_guard lock(calls_.mutex_);
  calls_.unsent_.push_back({rank, caller(), std::move(request)});
}

Message RemoteCalls::Call::Receive(const std::function<void()>& serve) {
  std::unique_lock lock(calls_.mutex_);
  while (serve && replies_.empty()) {
    lock.unlock();
    serve();
    std::this_thread::yield();
    lock.lock();
  }
  replied_.wait(lock, [&] { return !replies_.empty(); });
  Message reply = std::move(replies_.front());
  replies_.pop_front();
  return reply;
}

std::optional<Message> RemoteCalls::Call::TryReceive() {
  const std::lock_guard lock(calls_.mutex_);
  if (replies_.empty()) return std::nullopt;
  Message reply = std::move(replies_.front());
  replies_.pop_front();
  return reply;
}

void RemoteCalls::Serve(Communicator& ranks, const Handler& handle) {
  std::unique_lock lock(mutex_);
  std::vector<Request> unsent = std::exchange(unsent_, {});
  lock.unlock();
  for (auto& [receiver, caller, bytes] : unsent) {
    receiver == rank_ ? handle(caller, bytes) : Forward(ranks, receiver, caller, std::move(bytes));
  }
  while (auto request = ranks.TryReceive(request_tag_)) {
    const Caller caller = TakeCaller(request->bytes);
    handle(caller, request->bytes);
  }
  while (auto reply = ranks.TryReceive(reply_tag_)) {
    const Caller caller = TakeCaller(reply->bytes);
    Deliver(caller.call, std::move(*reply));
  }
}

void RemoteCalls::Reply(Communicator& ranks, const Caller& caller, Bytes reply) {
  if (caller.rank == rank_) return Deliver(caller.call, {rank_, std::move(reply)});
  AppendValue(reply, caller);
  ranks.Send(static_cast<int>(caller.rank), reply_tag_, std::move(reply));
}

void RemoteCalls::Forward(Communicator& ranks, int rank, const Caller& caller,
                          Bytes request) const {
  AppendValue(request, caller);
  ranks.Send(rank, request_tag_, std::move(request));
}

// A call that ran out of memory while it was sending has closed, and wants no replies.
void RemoteCalls::Deliver(uint64_t call, Message reply) {
  const std::lock_guard lock(mutex_);
  const auto open = open_.find(call);
  if (open == open_.end()) return;
  open->second->replies_.push_back(std::move(reply));
  open->second->replied_.notify_one();
}

}  // namespace sluice
