#include "Core/Paging/BoxExchange.h"

namespace sluice {

BoxExchange::BoxExchange(Communicator& ranks, const Catalog& catalog)
    : ranks_(ranks), rank_(ranks.rank()), catalog_(catalog) {}

// Splits a read among the pieces.
template <class Visit>
void BoxExchange::Cover(const BoxRead& read, const Visit& visit) const {
  const Grid& grid = catalog_.grid(read.zone);
  std::vector<Box> missing{read.samples};
  std::vector<Box> rest;
  for (const Place& place : steps_.at(read.step).places.at(read.zone)) {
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
    const Place place{rank_, piece, pieces[piece].zone, pieces[piece].valid};
    AppendValue(mine, place);
    by_box.try_emplace({place.zone, place.valid.begin, place.valid.end}, piece);
  }
  Step held{std::move(pieces), {}};
  for (const Bytes& theirs : ranks_.AllGather(mine)) {
    for (Place place : ToVector<Place>(theirs)) {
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
    const auto take = [&](const Place& place, const Box& samples) {
      const Part part{read.step, read.array, place.piece, samples};
      if (place.rank == rank_) return CopyOut(part, read.out, read.samples);
      remote[place.rank].emplace_back(part, &read);
      is_remote = true;
    };
    Cover(read, take);
    remote_reads += is_remote ? 1 : 0;
  }
  if (remote.empty()) return 0;

  std::vector<Call> calls;
  for (const auto& [rank, parts] : remote) {
    calls.push_back({rank, {}, {}});
    for (const auto& [part, read] : parts) AppendValue(calls.back().request, part);
  }
  Complete(calls);
  for (const Call& call : calls) {
    ByteReader reply(*call.reply);
    if (reply.rest().empty()) throw Error("Rank ", call.rank, " ran out of memory.");
    for (const auto& [part, read] : remote[call.rank]) {
      const int64_t tuple_bytes = catalog_.arrays[part.array].TupleBytes();
      CopyBox(part.samples, tuple_bytes, reply.Take(part.samples.Count(), tuple_bytes).data(),
              part.samples, read->out, read->samples);
    }
  }
  return remote_reads;
}

void BoxExchange::Complete(std::vector<Call>& calls) {
  const auto answered = [&] {
    return std::ranges::all_of(calls, [](const Call& call) { return call.reply.has_value(); });
  };
  std::unique_lock lock(mutex_);
  for (Call& call : calls) unsent_.push_back(&call);
  if (std::this_thread::get_id() != serving_thread_) return replied_.wait(lock, answered);
  while (!answered()) {
    lock.unlock();
    Serve();
    std::this_thread::yield();
    lock.lock();
  }
}

// A request is a list of parts and a reply is their tuples. Both end with the call's number.
void BoxExchange::Serve() {
  if (ranks_.size() == 1) return;
  while (const auto request = ranks_.TryReceive(Tag::kBoxRequest)) {
    ranks_.Send(request->sender, Tag::kBoxReply, Answer(request->bytes));
  }
  const std::lock_guard lock(mutex_);
  for (Call* call : std::exchange(unsent_, {})) {
    AppendValue(call->request, next_call_);
    unanswered_[next_call_++] = call;
    ranks_.Send(call->rank, Tag::kBoxRequest, std::move(call->request));
  }
  while (auto reply = ranks_.TryReceive(Tag::kBoxReply)) {
    const auto number = ByteReader(ByteView(reply->bytes).last(8)).Value<uint64_t>();
    reply->bytes.resize(reply->bytes.size() - 8);
    unanswered_.extract(number).mapped()->reply = std::move(reply->bytes);
    replied_.notify_all();
  }
}

Bytes BoxExchange::Answer(ByteView request) const {
  const auto parts = ToVector<Part>(request.first(request.size() - 8));
  const auto bytes_of = [&](const Part& part) {
    return part.samples.Count() * catalog_.arrays[part.array].TupleBytes();
  };
  size_t total = 0;
  for (const Part& part : parts) total += bytes_of(part);
  Bytes reply;
  try {
    reply.reserve(total + 8);
    for (const Part& part : parts) {
      const size_t at = reply.size();
      reply.resize(at + bytes_of(part));
      CopyOut(part, reply.data() + at, part.samples);
    }
  } catch (const std::bad_alloc&) {
    reply.clear();  // The reader reports it; no reply at all would hang that rank.
  }
  Append(reply, request.last(8));
  return reply;
}

void BoxExchange::CopyOut(const Part& part, std::byte* out, const Box& out_box) const {
  const Piece& piece = steps_.at(part.step).mine[part.piece];
  const ArrayInfo& array = catalog_.arrays[part.array];
  CopyBox(part.samples, array.TupleBytes(), piece.arrays[part.array],
          catalog_.grid(piece.zone).Samples(array.centering, piece.stored), out, out_box);
}

}  // namespace sluice
