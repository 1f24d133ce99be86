#include "Core/Analyses/SeedCurves.h"

#include <map>
#include <set>

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

std::vector<Polyline> Cleaned(std::vector<Polyline> lines) {
  std::set<Polyline> seen;
  std::vector<Polyline> cleaned;
  for (Polyline& line : lines) {
    if (!std::ranges::all_of(line, [](const Vec3& point) { return std::isfinite(Norm(point)); })) {
      throw Error("SeedSource: the seed curve has a point that is not finite.");
    }
    // A circle from sines and cosines misses its start by rounding.
    double length = 0;
    for (size_t at = 1; at < line.size(); ++at) length += Norm(line[at] - line[at - 1]);
    if (line.size() > 3 && Norm(line.back() - line[0]) <= 1e-7 * length) line.back() = line[0];
    line.erase(std::unique(line.begin(), line.end()), line.end());
    if (line.empty() || seen.contains({line.rbegin(), line.rend()}) || !seen.insert(line).second)
      continue;
    cleaned.push_back(std::move(line));
  }
  return cleaned;
}

// Slice, for one, gives a curve as separate segments in no order. Lines join where just two meet.
std::vector<Polyline> Joined(const std::vector<Polyline>& lines) {
  std::map<Vec3, std::vector<size_t>> ends;
  for (size_t at = 0; at < lines.size(); ++at) {
    ends[lines[at].front()].push_back(at);
    ends[lines[at].back()].push_back(at);
  }
  std::vector<bool> used(lines.size());
  const auto extend = [&](Polyline& chain) {
    for (;;) {
      const std::vector<size_t>& here = ends[chain.back()];
      if (here.size() != 2 || (used[here[0]] && used[here[1]])) return;
      const size_t next = used[here[0]] ? here[1] : here[0];
      used[next] = true;
      const Polyline& line = lines[next];
      line.front() == chain.back() ? chain.insert(chain.end(), line.begin() + 1, line.end())
                                   : chain.insert(chain.end(), line.rbegin() + 1, line.rend());
    }
  };
  std::vector<Polyline> chains;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (used[at]) continue;
    used[at] = true;
    Polyline& chain = chains.emplace_back(lines[at]);
    for (int end = 0; end < 2; ++end) {
      extend(chain);
      std::ranges::reverse(chain);
    }
  }
  return chains;
}

}  // namespace

SeedCurves::SeedCurves(std::vector<Polyline> lines) {
  for (Polyline& line : Joined(Cleaned(std::move(lines)))) {
    if (line.size() == 3 && line[0] == line[2]) line.pop_back();  // There and back is one segment.
    const bool closed = line.size() > 3 && line.front() == line.back();
    curves_.push_back({std::ssize(points_), std::ssize(line) - (closed ? 1 : 0), closed});
    std::vector<double> lengths{0};
    for (size_t at = 1; at < line.size(); ++at)
      lengths.push_back(lengths.back() + Norm(line[at] - line[at - 1]));
    for (const double length : lengths)
      fractions_.push_back(length > 0 ? length / lengths.back() : 0);
    points_.insert(points_.end(), line.begin(), line.end());
  }
}

int64_t SeedCurves::PointCount() const {
  int64_t count = 0;
  for (const Curve& curve : curves_) count += curve.points;
  return count;
}

Vec3 SeedCurves::PointAt(double parameter) const {
  const auto at = static_cast<size_t>(parameter);
  const double within = parameter - static_cast<double>(at);
  return within == 0 ? points_[at] : points_[at] + within * (points_[at + 1] - points_[at]);
}

double SeedCurves::FractionAt(double parameter) const {
  const auto at = static_cast<size_t>(parameter);
  const double within = parameter - static_cast<double>(at);
  return within == 0 ? fractions_[at] : Blend(fractions_[at], fractions_[at + 1], within);
}

double SeedCurves::Gap(double from, double to) const {
  const double gap = to - from;
  if (std::abs(gap) <= 1) return gap;
  return gap - std::copysign(static_cast<double>(CurveAt(from).points), gap);
}

double SeedCurves::Middle(double a, double b) const {
  if (std::abs(a - b) <= 1) return (a + b) / 2;
  return (a + b + static_cast<double>(CurveAt(a).points)) / 2;
}

const SeedCurves::Curve& SeedCurves::CurveAt(double parameter) const {
  return *std::prev(
      std::ranges::upper_bound(curves_, static_cast<int64_t>(parameter), {}, &Curve::first));
}

}  // namespace sluice
