#include "Core/Sources/InPlace/Ugrid/NodeArrays.h"

namespace sluice {
namespace {

std::vector<uint32_t> NumbersOfTargets(std::span<const BoxTarget> targets) {
  std::vector<uint32_t> numbers;
  for (const BoxTarget& target : targets) {
    for (int64_t at = target.box.begin[0]; at < target.box.end[0]; ++at)
      numbers.push_back(static_cast<uint32_t>(at));
  }
  return numbers;
}

// Sorts the numbers, removes repeats, and returns a box for each run of consecutive ones.
std::vector<BoxTarget> RunsOfNumbers(std::vector<uint32_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::vector<BoxTarget> runs;
  for (const int64_t number : numbers) {
    if (runs.empty() || runs.back().box.end[0] != number) runs.push_back({BoxAt({number, 0, 0})});
    runs.back().box.end[0] = number + 1;
  }
  return runs;
}

std::array<Vec3, 2> AxesAt(const SurfaceMesh& mesh, const Vec3& place) {
  if (!mesh.is_globe) return {kIdentity[0], kIdentity[1]};
  const double radius = std::hypot(place[0], place[1]);
  const Vec3 east = radius > 0 ? Vec3{-place[1] / radius, place[0] / radius, 0} : kIdentity[1];
  return {east, Cross(place, east)};
}

// The cosine and sine of the angle from the first axis at `to` to the first component at `from`.
Vec2 TurnBetween(const SurfaceMesh& mesh, const FirstDirection& direction, uint32_t face,
                 const Vec3& from, const std::array<Vec3, 2>& to) {
  const Vec3 first = direction ? direction(face, from) : AxesAt(mesh, from)[0];
  const Vec2 turn{Dot(first, to[0]), Dot(first, to[1])};
  const double size = std::hypot(turn[0], turn[1]);
  return size > 0 ? Vec2{turn[0] / size, turn[1] / size} : Vec2{1, 0};
}

void TurnVectors(const Vec2& turn, std::span<double> vectors) {
  for (size_t at = 0; at + 2 < vectors.size(); at += 3) {
    const double first = vectors[at];
    vectors[at] = turn[0] * first - turn[1] * vectors[at + 1];
    vectors[at + 1] = turn[1] * first + turn[0] * vectors[at + 1];
  }
}

// Inverse distances, corrected as PointAverages does unless that would make one negative.
std::vector<double> WeightsOfOffsets(std::span<const Vec2> offsets) {
  std::vector<double> weights;
  Vec2 moment{};
  Vec3 spread{};
  for (const auto& [x, y] : offsets) {
    const double weight = weights.emplace_back(1 / std::max(std::hypot(x, y), 1e-150));
    moment = {moment[0] + weight * x, moment[1] + weight * y};
    spread = spread + weight * Vec3{x * x, x * y, y * y};
  }
  const double volume = spread[0] * spread[2] - spread[1] * spread[1];
  if (offsets.size() < 3 || !(volume > 1e-9 * spread[0] * spread[2])) return weights;
  const Vec2 slope{(spread[1] * moment[1] - spread[2] * moment[0]) / volume,
                   (spread[1] * moment[0] - spread[0] * moment[1]) / volume};
  std::vector<double> exact = weights;
  for (size_t at = 0; at < exact.size(); ++at)
    exact[at] *= 1 + slope[0] * offsets[at][0] + slope[1] * offsets[at][1];
  return std::ranges::min(exact) > 0 ? exact : weights;
}

}  // namespace

LazyArray LevelsAsComponents(const LazyArray& array, int levels, int part) {
  LazyArray columns = array;
  columns.info.components = levels;
  columns.info.type = WidestOf({&array, 1});
  columns.read = [array, info = columns.info, part](uint32_t step, uint32_t,
                                                    std::span<const BoxTarget> targets) {
    std::vector<BoxTarget> boxes;
    for (const BoxTarget& target : targets)
      boxes.push_back(
          {{{target.box.begin[0], 0, part}, {target.box.end[0], info.components, part + 1}}});
    const std::vector<double> rows = ReadAsDoubles(array, step, 0, boxes);
    std::vector<double> values;
    values.reserve(rows.size());
    for (const BoxTarget& target : boxes) {
      const double* first = &rows[values.size()];
      for (int64_t at = 0; at < target.box.Size(0); ++at) {
        for (int level = 0; level < info.components; ++level)
          values.push_back(first[level * target.box.Size(0) + at]);
      }
    }
    StoreDoubles(values, info, targets);
  };
  return columns;
}

Bytes ReadAtNumbers(const LazyArray& array, uint32_t step, std::span<const uint32_t> numbers) {
  std::vector<uint32_t> sorted(numbers.begin(), numbers.end());
  std::vector<BoxTarget> runs = RunsOfNumbers(sorted);
  const int64_t bytes = array.info.TupleBytes();
  Bytes values(sorted.size() * bytes);
  for (std::byte* next = values.data(); BoxTarget & run : runs)
    run.out = std::exchange(next, next + run.box.Count() * bytes);
  array.read(step, 0, runs);
  Bytes tuples;
  tuples.reserve(numbers.size() * bytes);
  for (const uint32_t number : numbers)
    Append(tuples, ByteView(values).subspan(
                       (std::ranges::lower_bound(sorted, number) - sorted.begin()) * bytes, bytes));
  return tuples;
}

LazyArray MeansAtNodes(std::shared_ptr<const SurfaceMesh> mesh, const LazyArray& faces,
                       std::optional<FirstDirection> direction) {
  LazyArray means = faces;
  means.info.centering = Centering::kPoints;
  means.info.type = WidestOf({&faces, 1});
  means.read = [mesh = std::move(mesh), faces, direction = std::move(direction), info = means.info](
                   uint32_t step, uint32_t, std::span<const BoxTarget> targets) {
    const std::vector<uint32_t> nodes = NumbersOfTargets(targets);
    std::vector<uint32_t> around;
    for (const uint32_t node : nodes)
      std::ranges::copy(mesh->faces_around[node], std::back_inserter(around));
    const std::vector<double> values = ReadAsDoubles(faces, step, 0, RunsOfNumbers(around));
    std::vector<Vec3> centres;
    for (const uint32_t face : around) centres.push_back(mesh->CentreOf(face));
    const size_t width = info.components;
    std::vector<double> results;
    for (const uint32_t node : nodes) {
      const Vec3 place = mesh->PlaceOf(node);
      const std::array<Vec3, 2> axes = AxesAt(*mesh, place);
      std::vector<size_t> places;
      std::vector<Vec2> offsets;
      for (const uint32_t face : mesh->faces_around[node]) {
        const Vec3 offset =
            centres[places.emplace_back(std::ranges::lower_bound(around, face) - around.begin())] -
            place;
        offsets.push_back({Dot(offset, axes[0]), Dot(offset, axes[1])});
      }
      const std::vector<double> weights = WeightsOfOffsets(offsets);
      std::vector<double> sums(width);
      std::vector<double> totals(width);
      for (size_t at = 0; at < places.size(); ++at) {
        std::vector<double> own(&values[places[at] * width], &values[places[at] * width] + width);
        if (direction)
          TurnVectors(TurnBetween(*mesh, *direction, around[places[at]], centres[places[at]], axes),
                      own);
        for (size_t one = 0; one < width; ++one) {
          sums[one] += std::isnan(own[one]) ? 0 : weights[at] * own[one];
          totals[one] += std::isnan(own[one]) ? 0 : weights[at];
        }
      }
      for (size_t one = 0; one < width; ++one)
        results.push_back(totals[one] > 0 ? sums[one] / totals[one] : kNaN);
    }
    StoreDoubles(results, info, targets);
  };
  return means;
}

LazyArray TurnedEast(std::shared_ptr<const SurfaceMesh> mesh, const LazyArray& vectors,
                     FirstDirection direction) {
  if (!direction) return vectors;
  LazyArray turned = vectors;
  turned.read = [mesh = std::move(mesh), vectors, direction = std::move(direction)](
                    uint32_t step, uint32_t, std::span<const BoxTarget> targets) {
    std::vector<double> values = ReadAsDoubles(vectors, step, 0, targets);
    const bool is_on_faces = vectors.info.centering == Centering::kCells;
    std::span<double> rest = values;
    for (const uint32_t number : NumbersOfTargets(targets)) {
      const Vec3 place = is_on_faces ? mesh->CentreOf(number) : mesh->PlaceOf(number);
      const uint32_t face = is_on_faces                          ? number
                            : mesh->faces_around[number].empty() ? 0
                                                                 : mesh->faces_around[number][0];
      TurnVectors(TurnBetween(*mesh, direction, face, place, AxesAt(*mesh, place)),
                  rest.first(vectors.info.components));
      rest = rest.subspan(vectors.info.components);
    }
    StoreDoubles(values, vectors.info, targets);
  };
  return turned;
}

}  // namespace sluice
