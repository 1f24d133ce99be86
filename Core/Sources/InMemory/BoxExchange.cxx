#include "Core/Sources/InMemory/BoxExchange.h"

namespace sluice {

BoxExchange::BoxExchange(Communicator& ranks, const Catalog& catalog)
    : ranks_(ranks),
      rank_(ranks.rank()),
      catalog_(catalog),
      fetcher_(ranks, std::bind_front(&BoxExchange::Answer, this)) {}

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
  fetcher_.Forget();
  Step held{std::move(pieces), {}, {}};
  std::vector<PieceAddress> places;
  for (int number = 0; const Piece& piece : held.mine) {
    places.push_back({rank_, number, piece.zone, piece.valid});
    held.by_box.try_emplace({piece.zone, piece.valid.begin, piece.valid.end}, number++);
  }
  held.directory = std::make_unique<PieceDirectory>(ranks_, places);
  steps_[step] = std::move(held);
}

void BoxExchange::LearnBinsOf(std::span<const BoxRead> reads) {
  std::map<uint32_t, std::map<int, std::set<PieceDirectory::Bin>>> by_step;
  for (const BoxRead& read : reads)
    steps_.at(read.step).directory->AskFor(read.zone, read.samples, by_step[read.step]);
  std::vector<Fetcher::Request> wanted;
  std::vector<uint32_t> steps;
  for (const auto& [step, questions] : by_step) {
    for (const auto& [keeper, bins] : questions) {
      for (const PieceDirectory::Bin& bin : bins)
        wanted.push_back(Fetcher::RequestFor(keeper, Kind::kBin, step, bin));
    }
    steps.resize(wanted.size(), step);
  }
  fetcher_.Fetch(wanted,
                 [&](size_t at, ByteView list) { steps_.at(steps[at]).directory->Learn(list); });
}

int64_t BoxExchange::Read(std::span<const BoxRead> reads) {
  LearnBinsOf(reads);
  std::vector<Fetcher::Request> wanted;
  std::vector<std::pair<Box, const BoxRead*>> places;
  int64_t remote_reads = 0;
  for (const BoxRead& read : reads) {
    const size_t before = wanted.size();
    const auto take = [&](const PieceAddress& place, const Box& samples) {
      const Part part{read.step, read.array, place.piece, samples};
      if (place.rank == rank_) return CopyOut(part, read.out, read.samples);
      wanted.push_back(Fetcher::RequestFor(place.rank, Kind::kPart, part));
      places.emplace_back(samples, &read);
    };
    Cover(read, take);
    remote_reads += wanted.size() > before ? 1 : 0;
  }
  fetcher_.Fetch(wanted, [&](size_t at, ByteView tuples) {
    const auto& [samples, read] = places[at];
    const int64_t tuple_bytes = catalog_.arrays[read->array].TupleBytes();
    CopyBox(samples, tuple_bytes, ByteReader(tuples).Take(samples.Count(), tuple_bytes).data(),
            samples, read->out, read->samples);
  });
  return remote_reads;
}

void BoxExchange::Answer(ByteView name, Bytes& out) const {
  ByteReader reader(name);
  if (reader.Value<Kind>() == Kind::kBin) {
    const PieceDirectory& directory = *steps_.at(reader.Value<uint32_t>()).directory;
    return directory.Answer(reader.Value<PieceDirectory::Bin>(), out);
  }
  const auto part = reader.Value<Part>();
  const size_t at = out.size();
  out.resize(at + part.samples.Count() * catalog_.arrays[part.array].TupleBytes());
  CopyOut(part, out.data() + at, part.samples);
}

void BoxExchange::CopyOut(const Part& part, std::byte* out, const Box& out_box) const {
  const Piece& piece = steps_.at(part.step).mine[part.piece];
  const ArrayInfo& array = catalog_.arrays[part.array];
  CopyBox(part.samples, array.TupleBytes(), piece.arrays[part.array],
          catalog_.grid(piece.zone).Samples(array.centering, piece.stored), out, out_box);
}

}  // namespace sluice
