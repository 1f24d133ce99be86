#include "Core/Parallel/Communicator.h"

#include <cassert>

#include "Core/Base/Environment.h"
#include "Core/Base/Hash.h"

namespace sluice {
namespace {

class OneRank final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  std::unique_ptr<Communicator> Duplicate() override { return SingleProcess(); }
  std::vector<Bytes> AllGather(ByteView mine) override { return {Bytes(mine.begin(), mine.end())}; }
  Bytes Broadcast(Bytes bytes) override { return bytes; }
  void Transfer(std::span<const Parcel> /*sends*/, std::span<const Parcel> /*receives*/) override {}
  void Pass(int /*peer*/, ByteView /*bytes*/) override { FailForLackOfPeers(); }
  Bytes Take(int /*peer*/) override {
    FailForLackOfPeers();
    return {};
  }
  void Send(int /*receiver*/, Tag /*tag*/, Bytes /*bytes*/) override { FailForLackOfPeers(); }
  void Signal(int /*receiver*/, Tag /*tag*/) override { FailForLackOfPeers(); }
  std::optional<Message> TryReceive(Tag /*tag*/) override { return std::nullopt; }
  bool AllArrived() override { return true; }

 private:
  static void FailForLackOfPeers() { assert(false && "a lone rank has nobody to speak to"); }
};

}  // namespace

uint64_t Communicator::Host() const { return Checksum(AsBytes(HostName())); }

std::unique_ptr<Communicator> SingleProcess() { return std::make_unique<OneRank>(); }

}  // namespace sluice
