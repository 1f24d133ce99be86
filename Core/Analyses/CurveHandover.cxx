#include "Core/Analyses/CurveHandover.h"

#include <unordered_map>

namespace sluice {
namespace {

// A seed's home is the rank that it was dealt to, and it is numbered by its place there.
struct Tally {
  int64_t seed;
  int64_t points;
};
struct Verdict {
  int64_t seed;
  int64_t holder;
};

class Handover {
 public:
  Handover(Job& job, TracedCurves& traced)
      : traced_(traced), rank_(job.ranks().rank()), ranks_(job.ranks().size()) {}

  // For each home: the points that this rank has of its seeds.
  [[nodiscard]] std::vector<Bytes> Tallies() const {
    std::vector<Bytes> tallies(ranks_);
    for (const auto& [home, log] : traced_.logs) {
      if (home == rank_) continue;
      std::map<int64_t, int64_t> points;
      log->ForEach([&](Segment& segment) { points[SeedOf(segment)] += segment.points; });
      for (const auto& [seed, count] : points) AppendValue(tallies[home], Tally{seed, count});
    }
    return tallies;
  }

  // For each rank that has points of this rank's seeds: where they go, and the curves it gets.
  std::vector<Bytes> Decide(const std::vector<Bytes>& tallies) {
    const auto holders = ChooseHolders(tallies);
    std::vector<std::vector<Curve>> curves(ranks_);
    for (int64_t at = 0; at < std::ssize(traced_.particles); ++at) {
      const Particle& particle = traced_.particles[at];
      if (particle.points < 2) continue;
      const auto moved = holders.find(at / traced_.PerSeed());
      curves[moved != holders.end() ? moved->second : rank_].push_back(
          {traced_.SeedOf(at).id, particle.id, particle.release_time, at, particle.points, rank_,
           particle.direction, particle.reason});
    }
    std::vector<Bytes> decisions(ranks_);
    for (int rank = 0; rank < ranks_; ++rank) {
      std::vector<Verdict> verdicts;
      for (const Tally& tally : ToVector<Tally>(tallies[rank])) {
        verdicts.push_back({tally.seed, holders.at(tally.seed)});
      }
      for (const auto& [seed, holder] : holders) {
        if (rank == rank_) verdicts.push_back({seed, holder});
      }
      if (verdicts.empty() && curves[rank].empty()) continue;
      AppendSequence(decisions[rank], verdicts);
      AppendSequence(decisions[rank], curves[rank]);
    }
    return decisions;
  }

  // Takes on the curves that it was given, and returns the segments that other ranks are to have.
  std::vector<Bytes> Obey(const std::vector<Bytes>& decisions) {
    std::vector<Bytes> segments(ranks_);
    for (int home = 0; home < ranks_; ++home) {
      if (decisions[home].empty()) continue;
      ByteReader reader(decisions[home]);
      std::unordered_map<int64_t, int64_t> elsewhere;
      for (const auto& [seed, holder] : reader.Vector<Verdict>()) {
        if (holder != rank_) elsewhere[seed] = holder;
      }
      std::ranges::copy(reader.Vector<Curve>(), std::back_inserter(traced_.curves));
      if (elsewhere.empty()) continue;
      CurveLog& log = *traced_.logs.at(home);
      log.ForEach([&](Segment& segment) {
        const auto holder = elsewhere.find(SeedOf(segment));
        if (holder == elsewhere.end()) return;
        AppendValue(segments[holder->second], home);
        AppendSequence(segments[holder->second], log.BytesOf(segment));
      });
    }
    const auto order = [](const Curve& curve) { return std::pair(curve.seed_id, curve.particle); };
    if (!std::ranges::is_sorted(traced_.curves, {}, order))
      std::ranges::sort(traced_.curves, {}, order);
    return segments;
  }

  void Receive(std::vector<Bytes> segments) {
    for (Bytes& theirs : segments) {
      for (ByteReader reader(theirs); !reader.rest().empty();) {
        CurveLog& log = *traced_.logs.at(reader.Value<int>());
        log.AppendCopy(reader.Take(reader.Value<uint64_t>()));
      }
      theirs = {};
    }
  }

 private:
  [[nodiscard]] int64_t SeedOf(const Segment& segment) const {
    return segment.particle / traced_.PerSeed();
  }

  // For the seeds that other ranks have points of.
  [[nodiscard]] std::unordered_map<int64_t, int> ChooseHolders(
      const std::vector<Bytes>& tallies) const {
    struct Shares {
      int64_t abroad = 0;
      int64_t largest = 0;
      int rank = 0;
    };
    std::unordered_map<int64_t, Shares> seeds;
    for (int rank = 0; rank < ranks_; ++rank) {
      for (const auto& [seed, points] : ToVector<Tally>(tallies[rank])) {
        Shares& shares = seeds[seed];
        shares.abroad += points;
        if (points > shares.largest) shares = {shares.abroad, points, rank};
      }
    }
    std::unordered_map<int64_t, int> holders;
    for (const auto& [seed, shares] : seeds) {
      int64_t at_home = -shares.abroad;
      for (int64_t at = 0; at < traced_.PerSeed(); ++at) {
        at_home += traced_.particles[seed * traced_.PerSeed() + at].points;
      }
      holders[seed] = shares.largest > at_home ? shares.rank : rank_;
    }
    return holders;
  }

  TracedCurves& traced_;
  int rank_;
  int ranks_;
};

}  // namespace

void HandOverCurves(Job& job, TracedCurves& traced) {
  Handover handover(job, traced);
  std::vector<Bytes> messages;
  job.Together([&] { messages = handover.Tallies(); });
  messages = job.ranks().AllToAll(std::move(messages));
  job.Together([&] { messages = handover.Decide(messages); });
  messages = job.ranks().AllToAll(std::move(messages));
  job.Together([&] { messages = handover.Obey(messages); });
  messages = job.ranks().AllToAll(std::move(messages));
  job.Together([&] { handover.Receive(std::move(messages)); });
}

}  // namespace sluice
