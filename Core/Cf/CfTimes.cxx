#include "Core/Cf/CfTimes.h"

#include "Core/Base/Calendar.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

// What is before and after "since". A user's units may leave the origin to the file.
std::pair<std::string, std::string> UnitAndOrigin(const Placement& placed) {
  const auto split = [](const std::string& text) {
    const size_t since = std::min(Lowered(text).find(" since "), text.size());
    return std::pair(text.substr(0, since),
                     std::string(Trimmed(text.substr(std::min(since + 7, text.size())))));
  };
  auto parts = split(placed.file->UnitsOf(*placed.time));
  if (parts.second.empty()) parts.second = split((*placed.time)["units"].text).second;
  return parts;
}

Unit UnitOfTime(const Placement& placed) {
  return placed.file->UnitOf(*placed.time, UnitAndOrigin(placed).first, {kDuration});
}

double OriginOf(const Placement& placed) {
  const auto seconds = SecondsToDate(UnitAndOrigin(placed).second, (*placed.time)["calendar"].text);
  if (seconds) return *seconds;
  throw Error(
      placed.file->Name(*placed.time), " has the units ",
      Quoted(placed.file->UnitsOf(*placed.time)),
      ", whose origin cannot be compared with the other files'. Give all the times with Times.");
}

double Converted(double time, const Placement& from, const Placement& to) {
  const std::string& calendar = (*from.time)["calendar"].text;
  const std::string& other = (*to.time)["calendar"].text;
  if (CalendarFamily(calendar) != CalendarFamily(other)) {
    throw Error(from.file->Name(*from.time), " has another calendar than ", to.file->Name(*to.time),
                ". Give all the times with Times.");
  }
  const bool has_same_origin =
      calendar == other && UnitAndOrigin(from).second == UnitAndOrigin(to).second;
  if (has_same_origin && UnitAndOrigin(from).first == UnitAndOrigin(to).first) return time;
  const double shift = has_same_origin ? 0 : OriginOf(from) - OriginOf(to);
  return (time * UnitOfTime(from).in_si + shift) / UnitOfTime(to).in_si;
}

}  // namespace

CfTimes::CfTimes(std::span<const Placement> all) {
  const auto first_of = [](const Placement& placed) {
    return std::ranges::min(placed.file->Values(*placed.time));
  };
  for (const Placement& placed : all) {
    if (placed.time == nullptr || placed.Records() == 0) continue;
    if (earliest_ == nullptr) earliest_ = &placed;
    if (placed.time == earliest_->time || !placed.file->options().times.empty()) continue;
    if (Converted(first_of(placed), placed, *earliest_) < first_of(*earliest_)) earliest_ = &placed;
  }
}

RecordTimes CfTimes::Of(const Placement& placed) const {
  if (placed.Records() > kMaxPointsPerAxis)
    throw Error(placed.Name(), " has over ", kMaxPointsPerAxis, " steps.");
  RecordTimes times(placed.Records());
  if (placed.time == nullptr) return times;
  const bool are_given = !placed.file->options().times.empty();
  for (size_t at = 0; at < times.size(); ++at) {
    times[at] =
        are_given ? 0 : Converted(placed.file->Values(*placed.time)[at], placed, *earliest_);
  }
  return times;
}

Unit CfTimes::TimeUnit() const { return earliest_ != nullptr ? UnitOfTime(*earliest_) : Unit(); }

}  // namespace sluice
