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
  kBoxRequest,
  kBoxReply,
  kPageRequest,
  kPageReply,
  kStealRequest,
  kStolenWork,
  kRecall,
  kReturnedWork,
  kParticleCounts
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

  // Collective, as is destroying it. The same ranks, with messages and barriers of their own.
  virtual std::unique_ptr<Communicator> Duplicate() = 0;

  // Collective. Each returns one entry per rank, in rank order. If one rank has no room for a large
  // result, these and Broadcast throw std::bad_alloc on all.
  virtual std::vector<Bytes> AllGather(ByteView mine) = 0;
  virtual std::vector<Bytes> AllToAll(std::vector<Bytes> outgoing) = 0;
  // Collective. Returns rank 0's bytes.
  virtual Bytes Broadcast(Bytes bytes) = 0;
  // Collective. Moves parcels of any size between buffers, all at once. A sender and its receiver
  // must be different ranks, and must list their parcels in the same order, with the same sizes.
  virtual void Transfer(std::span<const Parcel> sends, std::span<const Parcel> receives) = 0;

  // Neither call waits for the other rank. A message must be smaller than 2 GiB.
  virtual void Send(int receiver, Tag tag, Bytes bytes) = 0;
  virtual std::optional<Message> TryReceive(Tag tag) = 0;

  // A barrier that does not block: call it until it returns true. A rank counts as having arrived
  // only once all it had sent was received.
  virtual bool AllArrived() = 0;
};

std::unique_ptr<Communicator> SingleProcess();

// Collective. One value from each rank.
template <class T>
std::vector<T> AllGatherValue(Communicator& ranks, const T& mine) {
  std::vector<T> all;
  for (const Bytes& bytes : ranks.AllGather(std::as_bytes(std::span(&mine, 1)))) {
    all.push_back(ByteReader(bytes).Value<T>());
  }
  return all;
}

// Collective.
inline bool AnyRank(Communicator& ranks, bool mine) {
  return std::ranges::count(AllGatherValue<char>(ranks, mine ? 1 : 0), 1) > 0;
}

// Collective.
inline int64_t SumOverRanks(Communicator& ranks, int64_t mine) {
  int64_t sum = 0;
  for (const int64_t value : AllGatherValue(ranks, mine)) sum += value;
  return sum;
}

// This rank's run of `count` items: its first, and the one past its last. The last `idle` ranks
// get none.
inline std::pair<int64_t, int64_t> ShareOf(int64_t count, const Communicator& ranks, int idle = 0) {
  const int sharers = ranks.size() - idle;
  const auto start = [&](int rank) { return count * std::min(rank, sharers) / sharers; };
  return {start(ranks.rank()), start(ranks.rank() + 1)};
}

// Collective. Every rank's bytes on rank 0, and empty entries elsewhere.
std::vector<Bytes> Gather(Communicator& ranks, Bytes mine);

// Collective. The number of cores that this rank may use, shared evenly with the ranks that may use
// the same cores.
int CoresOfThisRank(Communicator& ranks);

}  // namespace sluice
