// Lets every rank read any box of a grid whose pieces are spread over the ranks' memory.
#pragma once

#include <map>
#include <memory>

#include "Core/Grid/Catalog.h"
#include "Core/Parallel/Fetcher.h"
#include "Core/Sources/InMemory/PieceDirectory.h"

namespace sluice {

// A box of a grid's arrays in this rank's memory.
struct Piece {
  uint32_t zone = 0;
  Box stored;                            // The points that the arrays span.
  Box valid;                             // The stored points without ghost layers.
  std::vector<const std::byte*> arrays;  // Null for those that will not be read.
  std::shared_ptr<const void> owner;     // Keeps the arrays alive.
};

struct BoxRead {
  uint32_t step = 0;
  uint32_t zone = 0;
  uint32_t array = 0;
  Box samples;
  std::byte* out = nullptr;
};

// Only the boxes that are asked for cross the network, in non-blocking messages. Where pieces
// overlap, the lowest rank's values count. If this rank has a piece with the same box as that one,
// it is taken to be a copy and is read instead. Only Read may be called from other threads, and
// only Serve may overlap a Read.
class BoxExchange {
 public:
  // The catalog must outlive it.
  BoxExchange(Communicator& ranks, const Catalog& catalog);

  // Collective. Together the ranks' pieces must cover all that will be read, or Read throws Error.
  void Hold(uint32_t step, std::vector<Piece> pieces);
  void Release(uint32_t step) { steps_.erase(step); }

  // Thread-safe. Fills each `out`, and returns how many of the reads needed another rank. It waits
  // for them, so every rank must keep calling Serve until all ranks have finished reading.
  int64_t Read(std::span<const BoxRead> reads);

  // Sends this rank's requests, answers others', and hands replies to their readers.
  void Serve() { fetcher_.Serve(); }

 private:
  struct Step {
    std::vector<Piece> mine;
    std::map<std::tuple<uint32_t, Index3, Index3>, int> by_box;
    std::unique_ptr<PieceDirectory> directory;
  };
  enum class Kind : uint8_t { kPart, kBin };
  struct Part {
    uint32_t step = 0;
    uint32_t array = 0;
    int64_t piece = 0;
    Box samples;
  };

  void LearnBinsOf(std::span<const BoxRead> reads);
  template <class Visit>
  void Cover(const BoxRead& read, const Visit& visit) const;
  void CopyOut(const Part& part, std::byte* out, const Box& out_box) const;
  void Answer(ByteView name, Bytes& out) const;

  Communicator& ranks_;
  int rank_;
  const Catalog& catalog_;
  std::map<uint32_t, Step> steps_;
  Fetcher fetcher_;
};

}  // namespace sluice
