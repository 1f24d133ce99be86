#include "Core/Sources/InPlace/Cf/Longitudes.h"

namespace sluice {
namespace {

double WidthOfColumn(const std::vector<double>& longitudes, size_t at) {
  return at < longitudes.size() - 1 ? std::abs(longitudes[at + 1] - longitudes[at]) : 0;
}

// The widest cell, if it is over `ratio` times as wide as those beside it.
std::optional<size_t> WidestCell(const std::vector<double>& longitudes, double ratio) {
  if (longitudes.size() < 3) return std::nullopt;
  size_t widest = 0;
  for (size_t at = 1; at < longitudes.size(); ++at) {
    if (WidthOfColumn(longitudes, at) > WidthOfColumn(longitudes, widest)) widest = at;
  }
  const double beside = std::max(widest > 0 ? WidthOfColumn(longitudes, widest - 1) : 0,
                                 WidthOfColumn(longitudes, widest + 1));
  return WidthOfColumn(longitudes, widest) > ratio * beside ? std::optional(widest) : std::nullopt;
}

}  // namespace

LazyArray ColumnOrder::Of(LazyArray array) const {
  if (first == 0) return array;
  array.read = [order = *this, read = array.read, tuple_bytes = array.info.TupleBytes()](
                   uint32_t step, uint32_t zone, std::span<const BoxTarget> targets) {
    const int64_t seam = order.size - order.first;
    struct Part {
      const BoxTarget* target;
      Box box;
      Bytes tuples;
    };
    std::vector<Part> parts;
    parts.reserve(2 * targets.size());
    std::vector<BoxTarget> in_file;
    for (const BoxTarget& target : targets) {
      Box before = target.box;
      Box after = target.box;
      before.end[0] = std::min(before.end[0], seam);
      after.begin[0] = std::max(after.begin[0], seam);
      for (const auto& [box, shift] :
           {std::pair(before, order.first), {after, order.skipped - seam}}) {
        if (box.Empty()) continue;
        parts.push_back({&target, box, Bytes(box.Count() * tuple_bytes)});
        in_file.push_back({Shifted(box, {shift, 0, 0}), parts.back().tuples.data()});
      }
    }
    read(step, zone, in_file);
    for (const auto& [target, box, tuples] : parts)
      CopyBox(box, tuple_bytes, tuples.data(), box, target->out, target->box);
  };
  return array;
}

void UnwrapLongitudes(std::vector<double>& longitudes) {
  int64_t rises = 0;
  for (size_t at = 1; at < longitudes.size(); ++at) {
    const double step = longitudes[at] - longitudes[at - 1];
    rises += (std::abs(step) > 270 ? std::remainder(step, 360) : step) > 0 ? 1 : -1;
  }
  const double turn = rises >= 0 ? 360 : -360;
  std::vector<double> unwrapped = longitudes;
  double turns = 0;
  for (size_t at = 1; at < longitudes.size(); ++at) {
    if ((longitudes[at] - longitudes[at - 1]) * turn < 0) ++turns;
    unwrapped[at] += turns * turn;
  }
  // Longitudes that are in no order would go round many times.
  if (turns <= 1) longitudes = std::move(unwrapped);
}

std::optional<size_t> FindLongitudeGap(const std::vector<double>& longitudes) {
  return WidestCell(longitudes, 10);
}

ColumnOrder JoinAcrossSeam(std::vector<double>& longitudes) {
  ColumnOrder order{std::ssize(longitudes)};
  const auto gap = WidestCell(longitudes, 1.9);
  if (!gap) return order;
  const double span = longitudes.back() - longitudes[0];
  const double seam = 360 - std::abs(span);
  const double first_cell = WidthOfColumn(longitudes, 0);
  const double last_cell = WidthOfColumn(longitudes, longitudes.size() - 2);
  const double cell = *gap == 0                       ? last_cell
                      : *gap + 2 == longitudes.size() ? first_cell
                                                      : std::max(first_cell, last_cell);
  if (seam > 1.5 * cell || seam < -0.01 * cell) return order;
  order.first = static_cast<int64_t>(*gap) + 1;
  order.skipped = seam < 0.01 * cell ? 1 : 0;
  std::vector<double> joined(longitudes.begin() + order.first, longitudes.end());
  for (double& longitude : joined) longitude -= std::copysign(360.0, span);
  joined.insert(joined.end(), longitudes.begin() + order.skipped, longitudes.begin() + order.first);
  longitudes = std::move(joined);
  return order;
}

}  // namespace sluice
