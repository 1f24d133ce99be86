// The ranks of one job. Only the pipeline's thread may use a communicator.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "Core/Base/Bytes.h"

namespace sluice {

enum class Tag {
  kAlarm,
  kFetchRequest,
  kFetchReply,
  kPageRequest,
  kPageReply,
  kStealRequest,
  kStolenWork,
  kRecall,
  kReturnedWork,
  kMailSize
};

struct Message {
  int sender = 0;
  Bytes bytes;
};

struct Parcel {
  int peer = 0;
  ByteSpan bytes;
};

class Communicator {
 public:
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  // Equal for the ranks of one machine.
  [[nodiscard]] virtual uint64_t Host() const;

  // Collective, as is destroying it. The same ranks, with messages and barriers of their own.
  virtual std::unique_ptr<Communicator> Duplicate() = 0;

  // Collective. One entry per rank, in rank order. It is for data that every rank needs whole; see
  // Collectives.h for all else. If one rank has no room for a large result, this and Broadcast
  // throw std::bad_alloc on all.
  virtual std::vector<Bytes> AllGather(ByteView mine) = 0;
  // Collective. Returns rank 0's bytes.
  virtual Bytes Broadcast(Bytes bytes) = 0;
  // Collective. Moves parcels of any size between buffers, all at once. A sender and its receiver
  // must be different ranks, and must list their parcels in the same order, with the same sizes.
  virtual void Transfer(std::span<const Parcel> sends, std::span<const Parcel> receives) = 0;

  // The steps of a reduction. Take waits for the peer's next Pass, and Pass may wait for its Take.
  virtual void Pass(int peer, ByteView bytes) = 0;
  virtual Bytes Take(int peer) = 0;

  // None of these waits for the other rank. A message must be smaller than 2 GiB.
  virtual void Send(int receiver, Tag tag, Bytes bytes) = 0;
  // An empty message, which AllArrived does not wait for.
  virtual void Signal(int receiver, Tag tag) = 0;
  virtual std::optional<Message> TryReceive(Tag tag) = 0;

  // A barrier that does not block: call it until it returns true. A rank counts as having arrived
  // only once all it had sent was received.
  virtual bool AllArrived() = 0;
};

std::unique_ptr<Communicator> SingleProcess();

// This rank's run of `count` items: its first, and the one past its last. The last `idle` ranks
// get none.
inline std::pair<int64_t, int64_t> ShareOf(int64_t count, const Communicator& ranks, int idle = 0) {
  const int sharers = ranks.size() - idle;
  const auto start = [&](int rank) { return count * std::min(rank, sharers) / sharers; };
  return {start(ranks.rank()), start(ranks.rank() + 1)};
}

}  // namespace sluice
