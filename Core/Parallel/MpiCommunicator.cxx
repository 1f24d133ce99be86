#include "Core/Parallel/MpiCommunicator.h"

#include <mpi.h>

#include <algorithm>
#include <list>

#include "Core/Base/Memory.h"

namespace sluice {
namespace {

// MPI counts are ints, so longer data goes in parts.
constexpr size_t kPartBytes = 1024 * kMiB;
constexpr int kCollectiveTag = 1000;
constexpr int kReductionTag = 1001;

template <class Move>
void InParts(ByteSpan bytes, const Move& move) {
  for (size_t at = 0; at < bytes.size(); at += kPartBytes) {
    move(bytes.data() + at, static_cast<int>(std::min(kPartBytes, bytes.size() - at)));
  }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests outlive the calls that start them.
class Mpi final : public Communicator {
 public:
  explicit Mpi(MPI_Comm parent) {
    MPI_Comm_dup(parent, &comm_);
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
  }
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi() override {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0) MPI_Comm_free(&comm_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::unique_ptr<Communicator> Duplicate() override { return std::make_unique<Mpi>(comm_); }

  std::vector<Bytes> AllGather(ByteView mine) override {
    const uint64_t my_size = mine.size();
    std::vector<uint64_t> sizes(size_);
    MPI_Allgather(&my_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, comm_);
    std::vector<int> counts;
    std::vector<int> starts;
    uint64_t total = 0;
    for (const uint64_t size : sizes) {
      starts.push_back(static_cast<int>(total));
      counts.push_back(static_cast<int>(size));
      total += size;
    }
    if (total == 0) return std::vector<Bytes>(size_);
    if (total > kLeastCheckedBytes) return AllGatherLarge(mine, sizes);
    Bytes joined(total);
    MPI_Allgatherv(mine.data(), counts[rank_], MPI_BYTE, joined.data(), counts.data(),
                   starts.data(), MPI_BYTE, comm_);
    std::vector<Bytes> all;
    for (int rank = 0; rank < size_; ++rank) {
      all.emplace_back(joined.begin() + starts[rank], joined.begin() + starts[rank] + counts[rank]);
    }
    return all;
  }

  Bytes Broadcast(Bytes bytes) override {
    uint64_t size = bytes.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, comm_);
    const auto allocate = [&] { bytes.resize(size); };
    size > kLeastCheckedBytes ? AllocateOnAllRanks(allocate) : allocate();
    InParts(bytes, [&](std::byte* data, int count) { MPI_Bcast(data, count, MPI_BYTE, 0, comm_); });
    return bytes;
  }

  void Transfer(std::span<const Parcel> sends, std::span<const Parcel> receives) override {
    std::vector<MPI_Request> requests;
    for (const Parcel& parcel : receives) {
      InParts(parcel.bytes, [&](std::byte* data, int count) {
        MPI_Irecv(data, count, MPI_BYTE, parcel.peer, kCollectiveTag, comm_,
                  &requests.emplace_back());
      });
    }
    for (const Parcel& parcel : sends) {
      InParts(parcel.bytes, [&](std::byte* data, int count) {
        MPI_Isend(data, count, MPI_BYTE, parcel.peer, kCollectiveTag, comm_,
                  &requests.emplace_back());
      });
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  void Pass(int peer, ByteView bytes) override {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, peer, kReductionTag, comm_);
  }

  Bytes Take(int peer) override {
    MPI_Message handle{};
    MPI_Status status;
    MPI_Mprobe(peer, kReductionTag, comm_, &handle, &status);
    return Receive(handle, status);
  }

  void Signal(int receiver, Tag tag) override {
    MPI_Request request{};
    MPI_Isend(nullptr, 0, MPI_BYTE, receiver, static_cast<int>(tag), comm_, &request);
    MPI_Request_free(&request);
  }

  void Send(int receiver, Tag tag, Bytes bytes) override {
    ForgetReceivedSends();
    sending_.push_back({std::move(bytes), MPI_REQUEST_NULL});
    Outgoing& message = sending_.back();
    // Synchronous mode completes only once the message is matched, which AllArrived relies on.
    MPI_Issend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, receiver,
               static_cast<int>(tag), comm_, &message.request);
  }

  std::optional<Message> TryReceive(Tag tag) override {
    int found = 0;
    MPI_Message handle{};
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, static_cast<int>(tag), comm_, &found, &handle, &status);
    if (found == 0) return std::nullopt;
    return Message{status.MPI_SOURCE, Receive(handle, status)};
  }

  bool AllArrived() override {
    ForgetReceivedSends();
    if (!arrived_) {
      if (!sending_.empty()) return false;
      MPI_Ibarrier(comm_, &barrier_);
      arrived_ = true;
    }
    int done = 0;
    MPI_Test(&barrier_, &done, MPI_STATUS_IGNORE);
    // Replies sent from inside the barrier were received, but MPI may not have said so yet.
    if (done == 0 || !sending_.empty()) return false;
    arrived_ = false;
    return true;
  }

 private:
  // Before a collective call that needs this many bytes, the ranks check that all could allocate
  // them.
  static constexpr uint64_t kLeastCheckedBytes = 1 << 20;

  static Bytes Receive(MPI_Message& handle, const MPI_Status& status) {
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    Bytes bytes(count);
    MPI_Mrecv(bytes.data(), count, MPI_BYTE, &handle, MPI_STATUS_IGNORE);
    return bytes;
  }

  // Collective. If memory runs out on one rank it throws on all, so that none waits for that one.
  template <class Allocate>
  void AllocateOnAllRanks(const Allocate& allocate) {
    int has_failed = 0;
    try {
      allocate();
    } catch (const std::bad_alloc&) {
      has_failed = 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, &has_failed, 1, MPI_INT, MPI_MAX, comm_);
    if (has_failed != 0) throw std::bad_alloc();
  }

  std::vector<Bytes> AllGatherLarge(ByteView mine, const std::vector<uint64_t>& sizes) {
    std::vector<Bytes> all(size_);
    AllocateOnAllRanks([&] {
      for (int rank = 0; rank < size_; ++rank) all[rank].resize(sizes[rank]);
    });
    std::ranges::copy(mine, all[rank_].begin());
    std::vector<Parcel> sends;
    std::vector<Parcel> receives;
    for (int peer = 0; peer < size_; ++peer) {
      if (peer == rank_) continue;
      receives.push_back({peer, all[peer]});
      sends.push_back({peer, all[rank_]});
    }
    Transfer(sends, receives);
    return all;
  }

  struct Outgoing {
    Bytes bytes;
    MPI_Request request;
  };

  void ForgetReceivedSends() {
    sending_.remove_if([](Outgoing& message) {
      int done = 0;
      MPI_Test(&message.request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  std::list<Outgoing> sending_;
  MPI_Request barrier_ = MPI_REQUEST_NULL;
  bool arrived_ = false;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<Communicator> DuplicateMpiCommunicator(const void* comm) {
  MPI_Comm ranks = *static_cast<const MPI_Comm*>(comm);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks_on_node = 1;
  MPI_Comm_size(node, &ranks_on_node);
  MPI_Comm_free(&node);
  ShareMemoryAmong(ranks_on_node);
  return std::make_unique<Mpi>(ranks);
}

}  // namespace sluice
