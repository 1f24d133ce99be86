#include "Core/Analyses/StreakParticles.h"

#include "Core/Grid/Times.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {

StreakParticles::StreakParticles(FlowField& field, const SeedCurves& curves,
                                 const StreakTimes& times, const TraceOptions& options,
                                 StreakMemory earlier)
    : field_(field), curves_(curves), times_(times), options_(options) {
  if (earlier.LeadsTo(times)) earlier_ = std::move(earlier);
  options_.CheckCanCross(std::abs(times.now - times.start));
  options_.duration = 0;  // Particles that would be too old are never released.
  options_.record_every = 0;
  for (Interval interval :
       field.timeline().IntervalsFrom(times.start, times.direction, times.now)) {
    interval.is_last = false;
    if (!interval.IsSteady() && times.direction * (times.now - interval.to) >= 0) {
      whole_intervals_.push_back(interval);
      memory_.time = interval.to;
      continue;
    }
    interval.until = times.now;
    if (interval.IsSteady() || times.now != interval.from) last_part_.push_back(interval);
    break;
  }
}

std::vector<StreakPoint> StreakParticles::Trace(const StreakLattice& lattice,
                                                std::span<const Birth> births) {
  Job& job = field_.job();
  const int rank = job.ranks().rank();
  memory_.lattice = lattice;
  std::vector<Birth> own;
  Mail mail;
  job.Together([&] {
    for (const Birth& birth : births) {
      const int owner = lattice.RankOf(birth);
      owner == rank ? own.push_back(birth) : AppendValue(mail[owner], birth);
    }
  });
  const std::vector<StreakPoint> traced = TraceOwn(own);
  mail = Exchange(job.ranks(), std::move(mail));
  job.Together([&] {
    const auto places = PlacesOfBirths(mail, sizeof(Birth), own);
    for (auto& [sender, bytes] : mail) {
      for (const Birth& birth : ToVector<Birth>(std::exchange(bytes, {})))
        AppendValue(bytes, traced[places.at(birth)]);
    }
  });
  mail = Exchange(job.ranks(), std::move(mail));
  std::vector<StreakPoint> points;
  job.Together([&] {
    std::map<int, ByteReader> answers{{rank, ByteReader(std::as_bytes(std::span(traced)))}};
    for (const auto& [owner, bytes] : mail) answers.emplace(owner, bytes);
    for (const Birth& birth : births)
      points.push_back(answers.at(lattice.RankOf(birth)).Value<StreakPoint>());
  });
  return points;
}

// The lattice has grown since, so some particles have come to other ranks.
StreakParticles::Entries StreakParticles::FetchRemembered(std::span<const Birth> births) {
  if (!earlier_.time) return {};
  Job& job = field_.job();
  Mail mail;
  job.Together([&] {
    for (const Birth& birth : births) {
      if (earlier_.lattice.Has(birth) && earlier_.lattice.RankOf(birth) != job.ranks().rank())
        AppendValue(mail[earlier_.lattice.RankOf(birth)], birth);
    }
  });
  mail = Exchange(job.ranks(), std::move(mail));
  job.Together([&] {
    for (auto& [sender, bytes] : mail) {
      for (const Birth& birth : ToVector<Birth>(std::exchange(bytes, {}))) {
        const auto known = earlier_.particles.find(birth);
        if (known == earlier_.particles.end()) continue;
        AppendValue(bytes, birth);
        AppendValue(bytes, known->second);
      }
    }
  });
  mail = Exchange(job.ranks(), std::move(mail));
  Entries fetched;
  job.Together([&] {
    for (const auto& [sender, bytes] : mail) {
      for (ByteReader reader(bytes); !reader.rest().empty();) {
        const auto birth = reader.Value<Birth>();
        fetched.emplace(birth, reader.Value<StreakMemory::Entry>());
      }
    }
  });
  return fetched;
}

std::vector<StreakPoint> StreakParticles::TraceOwn(std::span<const Birth> births) {
  Job& job = field_.job();
  Entries fetched = FetchRemembered(births);
  std::vector<Particle> particles;
  std::vector<Body> bodies;
  job.Together([&] {
    for (const Birth& birth : births) {
      const StreakMemory::Entry entry = Recall(birth, fetched);
      particles.push_back(entry.particle);
      if (options_.physics.IsOn()) bodies.push_back(entry.body);
    }
    fetched.clear();
  });
  ParticleList list(particles, bodies);
  const auto whole = static_cast<double>(whole_intervals_.size());
  const double share = whole / std::max(whole + static_cast<double>(last_part_.size()), 1.0);
  Drive(field_, list, {.intervals = whole_intervals_, .options = options_, .progress = {0, share}});
  job.Together([&] {
    for (size_t at = 0; memory_.time && at < particles.size(); ++at)
      memory_.particles[births[at]] = {particles[at], bodies.empty() ? Body() : bodies[at]};
  });
  Drive(field_, list, {.intervals = last_part_, .options = options_, .progress = {share, 1}});
  field_.Locate(times_.now, particles);
  std::vector<StreakPoint> points;
  job.Together([&] {
    for (const Particle& particle : particles) {
      tally_.Add(particle, field_.PlaceOf(particle));
      const bool is_moving = particle.reason == StopReason::kNone;
      points.push_back({is_moving ? std::optional(particle.position) : std::nullopt,
                        particle.location, particle.release_time});
    }
  });
  return points;
}

StreakMemory::Entry StreakParticles::Recall(const Birth& birth, const Entries& fetched) const {
  for (const Entries* entries : {&earlier_.particles, &fetched}) {
    if (const auto known = entries->find(birth); known != entries->end()) return known->second;
  }
  const double time = times_.start + times_.direction * birth.release * times_.release_interval;
  const Timeline timeline = field_.timeline();
  const double snapped = timeline.repeats()
                             ? SnapToStoredTime(timeline.TimesAround(time, time), time)
                             : SnapToStoredTime(field_.catalog().times, time);
  Particle particle = field_.Release(curves_.PointAt(birth.parameter), snapped, times_.direction);
  particle.id = static_cast<int64_t>(BirthHash()(birth));
  return {particle, BodyOf(options_.physics)};
}

std::unordered_map<Birth, size_t, BirthHash> PlacesOfBirths(const Mail& mail, size_t record_bytes,
                                                            std::span<const Birth> births) {
  std::unordered_map<Birth, size_t, BirthHash> places;
  for (const auto& [sender, bytes] : mail) {
    for (ByteReader records(bytes); !records.rest().empty();)
      places.emplace(ByteReader(records.Take(record_bytes)).Value<Birth>(), births.size());
  }
  for (size_t at = 0; !places.empty() && at < births.size(); ++at) {
    if (const auto wanted = places.find(births[at]); wanted != places.end()) wanted->second = at;
  }
  assert(std::ranges::all_of(places, [&](const auto& one) { return one.second < births.size(); }));
  return places;
}

}  // namespace sluice
