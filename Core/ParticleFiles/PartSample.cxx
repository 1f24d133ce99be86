#include "Core/ParticleFiles/PartSample.h"

#include "Core/ParticleFiles/Random.h"

namespace sluice {

DataFileReader PartSample::Open() const {
  return {store_.files(), store_.PathOf(step_, part_.file), step_, part_};
}

void PartSample::Load(int64_t share, const Watch& watch) {
  if (share == 0 || (head_ && TiersFor(share) <= loaded_tiers_)) return;
  DataFileReader reader = Open();
  if (!head_) {
    head_ = reader.ReadHead();
    for (const ParticleTier& tier : head_->tiers) tier_ends_.push_back(tier.end());
    if (step_.id_array != 0) tier_ends_ = KeysOfTiers(step_.files[part_.file].particles);
  }
  if (IsReadInPlace(share)) return;
  const size_t tiers = TiersFor(share);
  const size_t chunks = chunks_.size();
  const size_t turns = turns_.size();
  reader.Read(*head_, loaded_tiers_, tiers, filter_, [&](std::span<const uint32_t> places) {
    watch(std::ssize(places) * RecordBytes(step_.arrays));
    return Keep(places);
  });
  if (step_.id_array != 0) TurnByIds(chunks, turns);
  loaded_tiers_ = tiers;
}

// The shuffled order is left to decide between particles that have the same id.
void PartSample::TurnByIds(size_t first_chunk, size_t first_turn) {
  int64_t* turn = turns_.data() + first_turn;
  for (const Chunk& chunk : std::span(chunks_).subspan(first_chunk)) {
    const std::byte* ids = chunk.tuples[step_.id_array].data();
    for (const int64_t key :
         KeysOf(step_.arrays[step_.id_array], ids, static_cast<int64_t>(chunk.count), step_.seed)) {
      *turn = key + RandomBelow(kKeysOfOneId, head_->seed, *turn);
      ++turn;
    }
  }
}

// A tier is in spatial order, so its particles join the sample in a shuffled order.
std::vector<std::byte*> PartSample::Keep(std::span<const uint32_t> places) {
  for (auto place = places.begin(); place != places.end();) {
    const size_t tier = std::ranges::upper_bound(head_->tiers, *place, {}, &ParticleTier::end) -
                        head_->tiers.begin();
    const uint32_t first = head_->FirstParticle(tier);
    const uint32_t end = head_->tiers[tier].end();
    const Shuffle shuffle(end - first, RandomAt(head_->seed, tier));
    for (; place != places.end() && *place < end; ++place) {
      turns_.push_back(first + shuffle(*place - first));
    }
  }
  chunks_.push_back({places.size()});
  std::vector<std::byte*> out;
  for (const ArrayInfo& array : step_.arrays) {
    out.push_back(chunks_.back().tuples.emplace_back(places.size() * array.TupleBytes()).data());
  }
  return out;
}

int64_t PartSample::Count(int64_t share) const {
  if (share == 0) return 0;
  if (IsReadInPlace(share)) {
    int64_t count = 0;
    for (size_t tier = 0; tier < head_->tiers.size(); ++tier) {
      count +=
          head_->FirstParticle(tier, part_.end_cell) - head_->FirstParticle(tier, part_.first_cell);
    }
    return count;
  }
  const auto start_of = [&](size_t tier) {
    const int64_t first = tier > 0 ? tier_ends_[tier - 1] : 0;
    return std::ranges::partition_point(turns_, [&](int64_t turn) { return turn < first; });
  };
  const size_t last = TiersFor(share) - 1;
  return start_of(last) - turns_.begin() +
         std::count_if(start_of(last), start_of(last + 1),
                       [&](int64_t turn) { return turn < share; });
}

void PartSample::Advance(std::vector<std::byte*>& out, size_t particles) const {
  for (size_t array = 0; array < out.size(); ++array) {
    out[array] += particles * step_.arrays[array].TupleBytes();
  }
}

void PartSample::CopyTo(int64_t share, std::vector<std::byte*> out, const Watch& watch) const {
  const int64_t* turns = turns_.data();
  for (const Chunk& chunk : chunks_) {
    for (size_t first = 0, end = 0; first < chunk.count; first = ++end) {
      while (end < chunk.count && turns[end] < share) ++end;
      for (size_t array = 0; array < out.size() && end > first; ++array) {
        const int64_t bytes = step_.arrays[array].TupleBytes();
        std::memcpy(out[array], &chunk.tuples[array][first * bytes], (end - first) * bytes);
        out[array] += (end - first) * bytes;
      }
    }
    turns += chunk.count;
    watch(0);
  }
  if (!IsReadInPlace(share) || loaded_tiers_ == head_->tiers.size()) return;
  DataFileReader reader = Open();
  if (part_.first_cell == 0) reader.CheckHeader(*head_);
  reader.Read(*head_, loaded_tiers_, head_->tiers.size(), filter_,
              [&](std::span<const uint32_t> places) {
                watch(0);
                std::vector<std::byte*> here = out;
                Advance(out, places.size());
                return here;
              });
}

}  // namespace sluice
