#include "Core/ParticleFiles/ParticleExchange.h"

namespace sluice {

void ParticleExchange::Buffer::Resize(const ParticleArrays& arrays, int64_t particles) {
  const int64_t padded = (particles + 7) / 8 * 8;  // Keeps every array aligned.
  const int64_t bytes = padded * RecordBytes(arrays);
  // Files differ a little in size, and memory that has been touched is the cheapest.
  if (bytes > std::ssize(memory_)) memory_ = MappedMemory(bytes + bytes / 4);
  arrays_ = &arrays;
  starts_.assign(1, memory_.data());
  for (const ArrayInfo& array : arrays) {
    starts_.push_back(starts_.back() + padded * array.TupleBytes());
  }
}

std::vector<std::byte*> ParticleExchange::Buffer::At(int64_t particle) const {
  std::vector<std::byte*> places;
  for (const ArrayInfo& array : *arrays_) {
    places.push_back(starts_[places.size()] + particle * array.TupleBytes());
  }
  return places;
}

void ParticleExchange::Buffer::List(int peer, int64_t first, int64_t count,
                                    std::vector<Parcel>& parcels) const {
  for (size_t array = 0; array < arrays_->size(); ++array) {
    const int64_t tuple_bytes = (*arrays_)[array].TupleBytes();
    parcels.push_back({peer, ByteSpan(starts_[array] + first * tuple_bytes, count * tuple_bytes)});
  }
}

ParticleExchange::ParticleExchange(Job& job, LocalParticles& mine, const Aggregation& plan)
    : job_(job), mine_(mine), plan_(plan) {
  ExchangeCounts();
  Bytes empty;
  for (uint32_t leaf = 0; leaf < plan.aggregators.size(); ++leaf) {
    if (plan.aggregators[leaf] != job.ranks().rank() || incoming_.contains(leaf)) continue;
    AppendValue(empty, leaf);
  }
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), empty)) {
    std::ranges::copy(ToVector<uint32_t>(theirs), std::back_inserter(empty_leaves_));
  }
  std::ranges::sort(empty_leaves_);
  ScheduleRounds();
}

void ParticleExchange::ExchangeCounts() {
  Mail mail;
  job_.Together([&] {
    outgoing_ = mine_.Assign(plan_.partition);
    for (const auto& [leaf, count] : outgoing_) {
      AppendValue(mail[plan_.aggregators[leaf]], leaf);
      AppendValue(mail[plan_.aggregators[leaf]], count);
    }
  });
  for (const auto& [sender, counts] : Exchange(job_.ranks(), std::move(mail))) {
    for (ByteReader reader(counts); !reader.rest().empty();) {
      const auto leaf = reader.Value<uint32_t>();
      incoming_[leaf][sender] = reader.Value<int64_t>();
    }
  }
}

void ParticleExchange::ScheduleRounds() {
  std::map<int, uint32_t> next_round;
  for (uint32_t leaf = 0; leaf < plan_.aggregators.size(); ++leaf) {
    if (std::ranges::binary_search(empty_leaves_, leaf)) continue;
    const uint32_t round = next_round[plan_.aggregators[leaf]]++;
    if (round == rounds_.size()) rounds_.emplace_back();
    if (incoming_.contains(leaf)) {
      rounds_[round].received = leaf;
    } else if (outgoing_.contains(leaf)) {
      rounds_[round].sent.push_back(leaf);
    }
  }
}

ParticleExchange::Received ParticleExchange::Run(size_t round) {
  Received received;
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  job_.Together([&] {
    if (const auto leaf = rounds_[round].received) received = Expect(*leaf, receives);
    PackForOthers(rounds_[round].sent, sends);
  });
  job_.ranks().Transfer(sends, receives);
  return received;
}

ParticleExchange::Received ParticleExchange::Expect(uint32_t leaf, std::vector<Parcel>& receives) {
  int64_t total = 0;
  for (const auto& [sender, count] : incoming_[leaf]) total += count;
  const int64_t bytes = total * RecordBytes(mine_.arrays());
  if (total > kMaxParticlesPerFile || bytes > MemoryLimitBytes()) {
    throw Error("One file would hold ", total, " particles, or ", bytes / kMiB,
                " MiB; the limits are ", kMaxParticlesPerFile,
                " and this process's memory. Lower PartitionFactor or ", "TargetFileSize.");
  }
  receiving_.Resize(mine_.arrays(), total);
  int64_t first = 0;
  for (const auto& [sender, count] : incoming_[leaf]) {
    if (sender == job_.ranks().rank()) {
      mine_.Pack(leaf, receiving_.At(first));
    } else {
      receiving_.List(sender, first, count, receives);
    }
    first += count;
  }
  const auto skipped = std::ranges::lower_bound(empty_leaves_, leaf) - empty_leaves_.begin();
  const std::vector<std::byte*> tuples = receiving_.At(0);
  return {leaf - static_cast<uint32_t>(skipped), {total, {tuples.begin(), tuples.end()}}};
}

void ParticleExchange::PackForOthers(const std::vector<uint32_t>& leaves,
                                     std::vector<Parcel>& sends) {
  int64_t total = 0;
  for (const uint32_t leaf : leaves) total += outgoing_[leaf];
  sending_.Resize(mine_.arrays(), total);
  int64_t first = 0;
  for (const uint32_t leaf : leaves) {
    mine_.Pack(leaf, sending_.At(first));
    sending_.List(plan_.aggregators[leaf], first, outgoing_[leaf], sends);
    first += outgoing_[leaf];
  }
}

}  // namespace sluice
