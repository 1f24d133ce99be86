#include "Core/Sources/InPlace/Series.h"

#include <numeric>

#include "Core/Grid/Times.h"
#include "Core/Sources/InPlace/FileOrder.h"

namespace sluice {
namespace {

// Times that have been moved from another origin differ in their last digits.
bool IsSameTime(double a, double b) {
  return std::abs(a - b) <= 1e-13 * std::max(std::abs(a), std::abs(b));
}

}  // namespace

void Series::Add(LazyArray array, const std::string& file, RecordTimes times) {
  if (times.empty()) return;
  const auto [place, is_new] =
      places_.try_emplace({array.info.name, array.info.centering}, groups_.size());
  Group& group = is_new ? groups_.emplace_back() : groups_[place->second];
  for (uint32_t index = 0; index < times.size(); ++index) {
    if (times[index] && !std::isfinite(*times[index])) {
      throw Error(Quoted(file),
                  " has a time that is missing or not finite. Give all the times with Times.");
    }
    group.records.push_back({group.parts.size(), index, times[index]});
  }
  Part& part = group.parts.emplace_back(Part{std::move(array), file});
  for (const std::optional<double>& time : times) {
    if (time) part.times.push_back(*time);
  }
  std::ranges::sort(part.times);
}

void Series::SortByName(Group& group, bool has_given_times) {
  std::vector<std::string> paths;
  for (const Part& part : group.parts) paths.push_back(part.file);
  if (has_given_times && !AreInAlphabeticalOrder(paths)) return;
  std::vector<size_t> places(paths.size());
  size_t next = 0;
  for (const size_t part : NumericOrder(paths)) places[part] = next++;
  std::ranges::stable_sort(group.records, {},
                           [&](const Record& record) { return places[record.part]; });
}

// For each file, the first and last times of the simulation run that wrote it. A file of several
// steps is one run, and so are consecutive files of one step each whose times rise.
std::vector<std::array<double, 2>> Series::SpansOfRuns(const Group& group) {
  const std::vector<Part>& parts = group.parts;
  std::vector<std::array<double, 2>> spans(parts.size());
  for (size_t first = 0, end = 1; first < parts.size(); first = end++) {
    if (parts[first].times.empty()) continue;
    while (end < parts.size() && parts[first].times.size() == 1 && parts[end].times.size() == 1 &&
           parts[end].times[0] > parts[end - 1].times[0])
      ++end;
    for (size_t at = first; at < end; ++at)
      spans[at] = {parts[first].times[0], parts[end - 1].times.back()};
  }
  return spans;
}

void Series::TimeInOrder(const std::vector<double>& times) {
  for (Group& group : groups_) {
    const size_t count = group.records.size();
    if (count != times.size() && count > 1 &&
        (group.records[0].time || group.parts.size() < count || count > times.size())) {
      throw Error(Quoted(group.parts[0].array.info.name), " has ", count, " steps, and there are ",
                  times.size(), " times. Give one for each step with Times.");
    }
    for (size_t at = 0; at < count; ++at) {
      group.records[at].time = count == times.size() ? std::optional(times[at]) : std::nullopt;
    }
  }
}

void Series::Finish(const std::vector<double>& given, Interpretation& found) {
  CheckTimes(given, "Times");
  std::vector<double>& times = found.times;
  size_t most = 0;
  for (const Group& group : groups_) {
    most = std::max(most, group.records.size());
    for (const Record& record : group.records) {
      if (record.time) times.push_back(*record.time);
    }
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end(), IsSameTime), times.end());
  if (!given.empty()) {
    if (given.size() != most)
      throw Error("Times has ", given.size(), " values, but the files have ", most, " steps.");
    for (Group& group : groups_) SortByName(group, true);
    TimeInOrder(times = given);
  } else if (times.empty() && most > 1) {
    times.resize(most);
    std::iota(times.begin(), times.end(), 0);
    for (Group& group : groups_) SortByName(group, false);
    TimeInOrder(times);
    found.Warn(
        "The files give no times, so their steps are at 0, 1, 2 and so on, by the numbers in their "
        "names or else in the order given. Set "
        "Times to say when they are.");
  }
  for (Group& group : groups_) found.arrays.push_back(Merge(std::move(group), times));
}

LazyArray Series::Merge(Group group, const std::vector<double>& times) {
  const Part& first = group.parts[0];
  const auto is_timed = [](const Record& record) { return record.time.has_value(); };
  if (std::ranges::none_of(group.records, is_timed)) {
    LazyArray constant = first.array;
    constant.read = [read = first.array.read](uint32_t, uint32_t zone, auto targets) {
      read(0, zone, targets);
    };
    return constant;
  }
  LazyArray merged{first.array.info,
                   {},
                   std::vector<bool>(times.size()),
                   first.array.packed_tile,
                   first.array.chunks};
  const std::string& name = merged.info.name;
  for (const Part& part : group.parts) {
    if (group.parts.size() > 1) merged.chunks.Alternate(part.array.chunks);
    if (part.array.info.type != merged.info.type) merged.info.type = ScalarType::kFloat64;
    if (part.array.info.components == merged.info.components) continue;
    throw Error(Quoted(name), " has other components in ", Quoted(part.file), " than in ",
                Quoted(first.file), ".");
  }
  for (Part& part : group.parts) {
    if (part.array.info.type != merged.info.type) part.array = Joined(merged.info, {part.array});
  }
  const std::vector<std::array<double, 2>> spans = SpansOfRuns(group);
  // Two files of one step each are a restart only if the second's run starts later and goes on.
  const auto restarts = [&](size_t later, size_t earlier) {
    const auto& [start, end] = spans[later];
    const bool starts_later = start > spans[earlier][0] && !IsSameTime(start, spans[earlier][0]);
    const bool ends_later = end > spans[earlier][1] && !IsSameTime(end, spans[earlier][1]);
    const std::vector<double>& own = group.parts[later].times;
    const std::vector<double>& other = group.parts[earlier].times;
    if (own.size() == 1 && other.size() == 1) return starts_later && ends_later;
    if (!IsSameTime(own[0], other[0])) return own[0] > other[0];
    return own.back() > other.back() && !IsSameTime(own.back(), other.back());
  };
  std::vector<Record> by_step(times.size());
  for (const Record& record : group.records) {
    const std::string& file = group.parts[record.part].file;
    if (!record.time)
      throw Error(Quoted(name), " has no time in ", Quoted(file),
                  ", but has in other files. Set Times.");
    const size_t step = std::ranges::upper_bound(times, *record.time) - times.begin() - 1;
    if (merged.steps[step] && restarts(by_step[step].part, record.part)) continue;
    if (merged.steps[step] && !restarts(record.part, by_step[step].part)) {
      throw Error(Quoted(name), " is at time ", times[step], " both in ",
                  Quoted(group.parts[by_step[step].part].file), " and in ", Quoted(file),
                  ". Leave one out, or give each step its time with Times.");
    }
    merged.steps[step] = true;
    by_step[step] = record;
  }
  group.records = std::move(by_step);
  merged.read = [all = std::make_shared<Group>(std::move(group))](uint32_t step, uint32_t zone,
                                                                  auto targets) {
    const Record& record = all->records[step];
    if (!record.time)
      throw Error("The files have no ", Describe(all->parts[0].array.info), " at step ", step, ".");
    all->parts[record.part].array.read(record.index, zone, targets);
  };
  return merged;
}

}  // namespace sluice
