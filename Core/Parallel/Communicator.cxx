#include "Core/Parallel/Communicator.h"

#include <algorithm>
#include <cassert>

#include "Core/Base/Environment.h"
#include "Core/Base/Hash.h"
#include "Core/Base/ThreadTeam.h"

namespace sluice {
namespace {

class OneRank final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  std::unique_ptr<Communicator> Duplicate() override { return SingleProcess(); }
  std::vector<Bytes> AllGather(ByteView mine) override { return {Bytes(mine.begin(), mine.end())}; }
  std::vector<Bytes> AllToAll(std::vector<Bytes> outgoing) override { return outgoing; }
  Bytes Broadcast(Bytes bytes) override { return bytes; }
  void Transfer(std::span<const Parcel> /*sends*/, std::span<const Parcel> /*receives*/) override {}
  void Send(int /*receiver*/, Tag /*tag*/, Bytes /*bytes*/) override {
    assert(false && "a lone rank has nobody to send to");
  }
  std::optional<Message> TryReceive(Tag /*tag*/) override { return std::nullopt; }
  bool AllArrived() override { return true; }
};

}  // namespace

std::unique_ptr<Communicator> SingleProcess() { return std::make_unique<OneRank>(); }

std::vector<Bytes> Gather(Communicator& ranks, Bytes mine) {
  std::vector<Bytes> outgoing(ranks.size());
  outgoing[0] = std::move(mine);
  return ranks.AllToAll(std::move(outgoing));
}

int CoresOfThisRank(Communicator& ranks) {
  const std::vector<int> cores = AllowedCores();
  const uint64_t place = Checksum(std::as_bytes(std::span(cores)), Checksum(AsBytes(HostName())));
  const auto sharers = std::ranges::count(AllGatherValue(ranks, place), place);
  return static_cast<int>(std::max<int64_t>(1, std::ssize(cores) / sharers));
}

}  // namespace sluice
