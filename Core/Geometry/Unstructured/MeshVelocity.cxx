#include "Core/Geometry/Unstructured/MeshVelocity.h"

#include "Core/Mesh/MeshIndex.h"

namespace sluice {

bool MeshVelocity::MayLackValues(uint32_t step) const {
  const auto facts = source_.FactsAt(step);
  const uint32_t array = SourceOf(recipe_.array);
  const auto absence = facts->absences.lower_bound({array, 0});
  return !facts->IsComplete(array) || !missing().declared().empty() ||
         (absence != facts->absences.end() && absence->first == array);
}

std::string MeshVelocity::Signature() const {
  Bytes numbers;
  AppendValue(numbers, recipe_.components);
  AppendSequence(numbers, missing().declared());
  return Text("mesh velocity ", recipe_.array, " ", AsText(numbers));
}

int64_t MeshVelocity::FrameBytes(const Key& frame) const {
  const MeshPage page = source_.MeshAt(frame.step, frame.zone)->pages.at(frame.page);
  if (IsContinuous(recipe_.array)) return page.points * TupleBytes() + page.cells;
  return (info().centering == Centering::kPoints ? page.points : page.cells) * TupleBytes();
}

void MeshVelocity::ListPages(const Key& frame, std::vector<Key>& pages) const {
  pages.push_back(frame);
  if (IsContinuous(recipe_.array) && MayLackValues(frame.step))
    pages.push_back({frame.step, frame.zone, SourceOf(recipe_.array), frame.page});
}

template <class Visit>
void MeshVelocity::ForEachVector(ByteView page, ScalarType type, const Visit& visit) const {
  const bool may_lack = missing().MayBeMissing(page, type);
  const size_t tuple_bytes = info().components * SizeOf(type);
  WithScalarType(type, [&]<class T>(T) {
    for (size_t at = 0; at * tuple_bytes < page.size(); ++at) {
      std::array<T, 3> tuple{};
      std::memcpy(&tuple, &page[at * tuple_bytes], tuple_bytes);
      Vec3 velocity{};
      Vec3 used{};
      size_t count = 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (recipe_.components[axis] >= 0)
          used[count++] = velocity[axis] = static_cast<double>(tuple[recipe_.components[axis]]);
      }
      const bool is_missing = may_lack && missing().IsMissingVelocity(std::span(used).first(count));
      visit(at, is_missing ? Vec3{kNaN, kNaN, kNaN} : velocity);
    }
  });
}

void MeshVelocity::Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const {
  const bool is_continuous = IsContinuous(recipe_.array);
  const ScalarType type = is_continuous ? ContinuousForm(info()).type : info().type;
  const int64_t tuples = std::ssize(pages[0]) / (info().components * SizeOf(type));
  if (recipe_.components == std::array{0, 1, 2} && IsFloating(type) &&
      !missing().MayBeMissing(pages[0], type)) {
    std::ranges::copy(pages[0], out);
  } else if (is_float()) {
    ForEachVector(pages[0], type, [&](size_t at, const Vec3& v) {
      std::ranges::copy(v, reinterpret_cast<float*>(out) + 3 * at);
    });
  } else {
    ForEachVector(pages[0], type,
                  [&](size_t at, const Vec3& v) { reinterpret_cast<Vec3*>(out)[at] = v; });
  }
  if (!is_continuous) return;
  std::byte* closed = out + tuples * TupleBytes();
  std::fill(closed, out + FrameBytes(frame), std::byte{0});
  if (pages.size() < 2) return;
  ForEachVector(pages[1], info().type,
                [&](size_t at, const Vec3& v) { closed[at] = std::byte{std::isnan(v[0])}; });
}

}  // namespace sluice
