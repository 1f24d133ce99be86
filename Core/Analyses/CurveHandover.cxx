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
  Handover(Job& job, TracedCurves& traced) : traced_(traced), rank_(job.ranks().rank()) {}

  // For each home: the points that this rank has of its seeds.
  [[nodiscard]] Mail Tallies() const {
    Mail tallies;
    for (const auto& [home, log] : traced_.logs) {
      if (home == rank_) continue;
      std::map<int64_t, int64_t> points;
      log->ForEach([&](Segment& segment) { points[SeedOf(segment)] += segment.points; });
      for (const auto& [seed, count] : points) AppendValue(tallies[home], Tally{seed, count});
    }
    return tallies;
  }

  // For each rank that has points of this rank's seeds: where they go, and the curves it gets.
  Mail Decide(const Mail& tallies) {
    const auto holders = ChooseHolders(tallies);
    std::map<int, std::vector<Curve>> curves;
    for (int64_t at = 0; at < std::ssize(traced_.particles); ++at) {
      const Particle& particle = traced_.particles[at];
      if (particle.points < 2) continue;
      const auto moved = holders.find(at / traced_.PerSeed());
      curves[moved != holders.end() ? moved->second : rank_].push_back(
          {traced_.SeedOf(at).id, particle.id, particle.release_time, at, particle.points, rank_,
           particle.direction, particle.reason});
    }
    std::map<int, std::vector<Verdict>> verdicts{{rank_, {}}};
    for (const auto& [seed, holder] : holders) verdicts[rank_].push_back({seed, holder});
    for (const auto& [rank, theirs] : tallies) {
      for (const Tally& tally : ToVector<Tally>(theirs))
        verdicts[rank].push_back({tally.seed, holders.at(tally.seed)});
    }
    Mail decisions;
    for (const auto& [rank, of_rank] : verdicts) {
      AppendSequence(decisions[rank], of_rank);
      AppendSequence(decisions[rank], curves[rank]);
    }
    return decisions;
  }

  // Takes on the curves that it was given, and returns the segments that other ranks are to have.
  Mail Obey(const Mail& decisions) {
    Mail segments;
    for (const auto& decision : decisions) {
      const int home = decision.first;
      ByteReader reader(decision.second);
      std::unordered_map<int64_t, int> elsewhere;
      for (const auto& [seed, holder] : reader.Vector<Verdict>()) {
        if (holder != rank_) elsewhere[seed] = static_cast<int>(holder);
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

  void Receive(Mail&& segments) {
    for (auto& [sender, theirs] : segments) {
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
  [[nodiscard]] std::unordered_map<int64_t, int> ChooseHolders(const Mail& tallies) const {
    struct Shares {
      int64_t abroad = 0;
      int64_t largest = 0;
      int rank = 0;
    };
    std::unordered_map<int64_t, Shares> seeds;
    for (const auto& [rank, theirs] : tallies) {
      for (const auto& [seed, points] : ToVector<Tally>(theirs)) {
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
};

}  // namespace

void HandOverCurves(Job& job, TracedCurves& traced) {
  Handover handover(job, traced);
  Mail messages;
  job.Together([&] { messages = handover.Tallies(); });
  messages = Exchange(job.ranks(), std::move(messages));
  job.Together([&] { messages = handover.Decide(messages); });
  messages = Exchange(job.ranks(), std::move(messages));
  job.Together([&] { messages = handover.Obey(messages); });
  messages = Exchange(job.ranks(), std::move(messages));
  job.Together([&] { handover.Receive(std::move(messages)); });
}

}  // namespace sluice
