#include "Core/Sources/InMemory/BoxExchange.h"

namespace sluice {

BoxExchange::BoxExchange(Communicator& ranks, const Catalog& catalog)
    : ranks_(ranks), rank_(ranks.rank()), catalog_(catalog) {}

// Splits a read among the pieces.
template <class Visit>
void BoxExchange::Cover(const BoxRead& read, const Visit& visit) const {
  const Grid& grid = catalog_.grid(read.zone);
  std::vector<Box> missing{read.samples};
  std::vector<Box> rest;
  for (const PieceAddress& place : steps_.at(read.step).places.at(read.zone)) {
    const Box held = grid.Samples(catalog_.arrays[read.array].centering, place.valid);
    if (Intersection(held, read.samples).Empty()) continue;
    rest.clear();
    for (const Box& box : missing) {
      if (const Box part = Intersection(box, held); !part.Empty()) visit(place, part);
      Subtract(box, held, rest);
    }
    missing.swap(rest);
    if (missing.empty()) return;
  }
  throw Error("Input: its pieces leave a hole in ", Describe(grid), ".");
}

void BoxExchange::Hold(uint32_t step, std::vector<Piece> pieces) {
  Bytes mine;
  std::map<std::tuple<uint32_t, Index3, Index3>, int> by_box;
  for (int piece = 0; piece < std::ssize(pieces); ++piece) {
    const PieceAddress place{rank_, piece, pieces[piece].zone, pieces[piece].valid};
    AppendValue(mine, place);
    by_box.try_emplace({place.zone, place.valid.begin, place.valid.end}, piece);
  }
  Step held{std::move(pieces), {}};
  for (const Bytes& theirs : ranks_.AllGather(mine)) {
    for (PieceAddress place : ToVector<PieceAddress>(theirs)) {
      const auto copy = by_box.find({place.zone, place.valid.begin, place.valid.end});
      if (copy != by_box.end()) place = {rank_, copy->second, place.zone, place.valid};
      held.places[place.zone].push_back(place);
    }
  }
  steps_[step] = std::move(held);
}

int64_t BoxExchange::Read(std::span<const BoxRead> reads) {
  std::map<int, std::vector<std::pair<Part, const BoxRead*>>> remote;
  int64_t remote_reads = 0;
  for (const BoxRead& read : reads) {
    bool is_remote = false;
    const auto take = [&](const PieceAddress& place, const Box& samples) {
      const Part part{read.step, read.array, place.piece, samples};
      if (place.rank == rank_) return CopyOut(part, read.out, read.samples);
      remote[place.rank].emplace_back(part, &read);
      is_remote = true;
    };
    Cover(read, take);
    remote_reads += is_remote ? 1 : 0;
  }
  if (remote.empty()) return 0;

  // A request is a list of parts, and its reply is their tuples.
  RemoteCalls::Call call(calls_);
  for (const auto& [rank, parts] : remote) {
    Bytes request;
    for (const auto& [part, read] : parts) AppendValue(request, part);
    call.Send(rank, std::move(request));
  }
  const bool must_serve = std::this_thread::get_id() == serving_thread_;
  std::vector<Message> replies(remote.size());
  for (Message& reply : replies)
    reply = must_serve ? call.Receive([&] { Serve(); }) : call.Receive();
  for (const auto& [rank, bytes] : replies) {
    if (bytes.empty()) throw Error("Rank ", rank, " ran out of memory.");
    ByteReader reply(bytes);
    for (const auto& [part, read] : remote[rank]) {
      const int64_t tuple_bytes = catalog_.arrays[part.array].TupleBytes();
      CopyBox(part.samples, tuple_bytes, reply.Take(part.samples.Count(), tuple_bytes).data(),
              part.samples, read->out, read->samples);
    }
  }
  return remote_reads;
}

void BoxExchange::Serve() {
  if (ranks_.size() == 1) return;
  calls_.Serve(ranks_, [&](const Caller& caller, ByteView request) {
    calls_.Reply(ranks_, caller, Answer(request));
  });
}

Bytes BoxExchange::Answer(ByteView request) const {
  const auto parts = ToVector<Part>(request);
  const auto bytes_of = [&](const Part& part) {
    return part.samples.Count() * catalog_.arrays[part.array].TupleBytes();
  };
  size_t total = 0;
  for (const Part& part : parts) total += bytes_of(part);
  Bytes reply;
  try {
    reply.reserve(total + sizeof(Caller));
    for (const Part& part : parts) {
      const size_t at = reply.size();
      reply.resize(at + bytes_of(part));
      CopyOut(part, reply.data() + at, part.samples);
    }
  } catch (const std::bad_alloc&) {
    reply.clear();  // The requesting rank reports an empty reply, but would hang without one.
  }
  return reply;
}

void BoxExchange::CopyOut(const Part& part, std::byte* out, const Box& out_box) const {
  const Piece& piece = steps_.at(part.step).mine[part.piece];
  const ArrayInfo& array = catalog_.arrays[part.array];
  CopyBox(part.samples, array.TupleBytes(), piece.arrays[part.array],
          catalog_.grid(piece.zone).Samples(array.centering, piece.stored), out, out_box);
}

}  // namespace sluice
