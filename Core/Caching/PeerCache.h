// The ranks' memory pooled as one key-value store (Guo et al. 2014, sections 3.1 and 4.1).
#pragma once

#include "Core/Caching/PageOwner.h"

namespace sluice {

// Each key is hashed to one of the last `owners` ranks, which alone reads it from the source below.
// Reads wait for other ranks, so all must keep calling Serve between Connect and Disconnect. Only
// the pipeline's thread may call those three.
class PeerCache final : public SourceLayer {
 public:
  // `budget` is for the pages that this rank owns, if it is an owner.
  PeerCache(const std::shared_ptr<PageSource>& below, const Communicator& ranks, int owners,
            const PageBudget& budget);

  // Collective. Its messages have a communicator of their own, so that prefetching can go on across
  // the job's collective calls.
  void Connect(Communicator& ranks) { ranks_ = ranks.Duplicate(); }
  void Serve();
  // Collective, once this rank has no read under way.
  void Disconnect();

  [[nodiscard]] SourceCounts counts() const override;
  // Asks all the owners at once.
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
  // Sends a single request, which each owner forwards to the next.
  void ReadAhead(std::span<const Key> keys, const Deliver& deliver) override;
  int64_t TakePeakBytes() override;

 private:
  [[nodiscard]] int OwnerOf(const Key& key) const {
    return first_owner_ + static_cast<int>(HashOf(key) % owners_);
  }
  void Ask(std::span<const Key> keys, bool is_ahead, const Deliver& deliver);
  // Delivers a reply's pages, and returns how many of `keys` it answers. Keeps the first failure.
  size_t Unpack(const Message& reply, std::span<const Key> keys, const Deliver& deliver,
                std::exception_ptr& failure);
  void Accept(const Caller& caller, ByteView request);
  void AnswerOrders();

  int rank_;
  int owners_;
  int first_owner_;
  std::optional<PageOwner> owner_;
  std::unique_ptr<Communicator> ranks_;
  std::atomic<int64_t> peer_hits_ = 0;
  RemoteCalls calls_{rank_, Tag::kPageRequest, Tag::kPageReply};
};

}  // namespace sluice
