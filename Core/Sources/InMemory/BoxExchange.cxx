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
  const Step& step = steps_.at(read.step);
  for (PieceAddress place : step.directory->Near(read.zone, read.samples)) {
    const auto copy = step.by_box.find({place.zone, place.valid.begin, place.valid.end});
    if (copy != step.by_box.end()) place = {rank_, copy->second, place.zone, place.valid};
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
  Step held{std::move(pieces), {}, {}};
  std::vector<PieceAddress> places;
  for (int number = 0; const Piece& piece : held.mine) {
    places.push_back({rank_, number, piece.zone, piece.valid});
    held.by_box.try_emplace({piece.zone, piece.valid.begin, piece.valid.end}, number++);
  }
  held.directory = std::make_unique<PieceDirectory>(ranks_, places);
  steps_[step] = std::move(held);
}

Mail BoxExchange::Ask(Request kind, Mail&& requests) {
  RemoteCalls::Call call(calls_);
  for (auto& [rank, request] : requests) {
    AppendValue(request, kind);
    call.Send(rank, std::move(request));
  }
  const bool must_serve = std::this_thread::get_id() == serving_thread_;
  Mail replies;
  while (replies.size() < requests.size()) {
    Message reply = must_serve ? call.Receive([&] { Serve(); }) : call.Receive();
    replies[reply.sender] = std::move(reply.bytes);
  }
  return replies;
}

void BoxExchange::LearnBinsOf(std::span<const BoxRead> reads) {
  std::map<uint32_t, std::map<int, std::set<PieceDirectory::Bin>>> by_step;
  for (const BoxRead& read : reads)
    steps_.at(read.step).directory->AskFor(read.zone, read.samples, by_step[read.step]);
  for (const auto& [step, questions] : by_step) {
    if (questions.empty()) continue;
    Mail requests;
    for (const auto& [keeper, bins] : questions) {
      AppendValue(requests[keeper], step);
      for (const PieceDirectory::Bin& bin : bins) AppendValue(requests[keeper], bin);
    }
    for (const auto& [keeper, answers] : Ask(Request::kBins, std::move(requests)))
      steps_.at(step).directory->Learn(answers);
  }
}

int64_t BoxExchange::Read(std::span<const BoxRead> reads) {
  LearnBinsOf(reads);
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
  Mail requests;
  for (const auto& [rank, parts] : remote) {
    for (const auto& [part, read] : parts) AppendValue(requests[rank], part);
  }
  for (const auto& [rank, bytes] : Ask(Request::kParts, std::move(requests))) {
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
    const ByteView list = request.first(request.size() - 1);
    const bool wants_bins = static_cast<Request>(request.back()) == Request::kBins;
    calls_.Reply(ranks_, caller, wants_bins ? AnswerBins(list) : AnswerParts(list));
  });
}

Bytes BoxExchange::AnswerBins(ByteView request) const {
  ByteReader reader(request);
  const PieceDirectory& directory = *steps_.at(reader.Value<uint32_t>()).directory;
  Bytes reply;
  while (!reader.rest().empty()) directory.Answer(reader.Value<PieceDirectory::Bin>(), reply);
  return reply;
}

Bytes BoxExchange::AnswerParts(ByteView request) const {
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
