#include "Core/Formats/Series.h"

#include <numeric>

#include "Core/Grid/Times.h"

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
  group.parts.push_back({std::move(array), file});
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
    TimeInOrder(times = given);
  } else if (times.empty() && most > 1) {
    times.resize(most);
    std::iota(times.begin(), times.end(), 0);
    TimeInOrder(times);
    found.Warn(
        "The files give no times, so their steps are at 0, 1, 2 and so on, in the order given. Set "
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
  LazyArray merged{first.array.info, {}, std::vector<bool>(times.size()), first.array.packed_tile};
  const std::string& name = merged.info.name;
  for (const Part& part : group.parts) {
    if (part.array.info.type != merged.info.type) merged.info.type = ScalarType::kFloat64;
    if (part.array.info.components == merged.info.components) continue;
    throw Error(Quoted(name), " has other components in ", Quoted(part.file), " than in ",
                Quoted(first.file), ".");
  }
  for (Part& part : group.parts) {
    if (part.array.info.type != merged.info.type) part.array = Joined(merged.info, {part.array});
  }
  std::vector<Record> by_step(times.size());
  for (const Record& record : group.records) {
    const std::string& file = group.parts[record.part].file;
    if (!record.time)
      throw Error(Quoted(name), " has no time in ", Quoted(file),
                  ", but has in other files. Set Times.");
    const size_t step = std::ranges::upper_bound(times, *record.time) - times.begin() - 1;
    if (merged.steps[step]) {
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
