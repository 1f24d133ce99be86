#include "Core/Scheduling/CurveLog.h"

#include <new>

namespace sluice {
namespace {

constexpr size_t kFirstBlockBytes = 512 << 10;
constexpr size_t kBlockBytes = 2 * kMiB;
constexpr int64_t kBytesPerCheck = 64 * kMiB;

}  // namespace

CurveLog::CurveLog(const Shape& shape) : shape_(shape), parts_(shape.threads) {}

void CurveLog::Append(int thread, int64_t particle, int64_t first_point, const Trails::Trail& trail,
                      int points) {
  Part& part = parts_[thread];
  if (!numbers_.empty()) particle = numbers_[particle];
  std::byte* room = Reserve(part, particle, BytesFor(points));
  auto* segment = new (room) Segment{particle,
                                     first_point,
                                     static_cast<int16_t>(points),
                                     shape_.has_locations,
                                     shape_.has_own_velocities,
                                     shape_.sample_width};
  if (shape_.has_own_velocities)
    std::copy_n(trail.own_velocities.data(), points, segment->OwnVelocities());
  if (shape_.has_locations) std::copy_n(trail.locations.data(), points, segment->Locations());
  std::copy_n(trail.positions.data(), points, segment->Positions());
  std::copy_n(trail.ages.data(), points, segment->Ages());
  if (shape_.float_velocity) {
    auto* out = static_cast<float*>(segment->Velocities());
    for (int point = 0; point < points; ++point) {
      for (const double value : trail.velocities[point]) *out++ = static_cast<float>(value);
    }
  } else {
    std::copy_n(trail.velocities.data(), points, static_cast<Vec3*>(segment->Velocities()));
  }
  if (shape_.sample_width > 0) part.unsampled.push_back(segment);
}

void CurveLog::ForEach(const std::function<void(Segment&)>& visit) {
  for (const Part& part : parts_) {
    for (const auto& blocks : part.shelves) {
      for (const Block& block : blocks) Visit(block, visit);
    }
  }
}

void CurveLog::AppendCopy(ByteView segment) {
  const int64_t particle = ByteReader(segment).Value<Segment>().particle;
  std::ranges::copy(segment, Reserve(parts_[0], particle, segment.size()));
}

std::vector<Segment*> CurveLog::TakeUnsampled() {
  std::vector<Segment*> all;
  for (Part& part : parts_) {
    all.insert(all.end(), part.unsampled.begin(), part.unsampled.end());
    part.unsampled.clear();
  }
  return all;
}

void CurveLog::Drain(int shelf, const std::function<void(Segment&)>& visit) {
  for (Part& part : parts_) {
    for (auto& blocks = part.shelves[shelf]; !blocks.empty(); blocks.pop_back()) {
      Visit(blocks.back(), visit);
    }
  }
}

void CurveLog::Visit(const Block& block, const std::function<void(Segment&)>& visit) const {
  for (size_t at = 0; at < block.used;) {
    auto& segment = *std::launder(reinterpret_cast<Segment*>(block.memory.data() + at));
    visit(segment);
    at += BytesFor(segment.points);
  }
}

size_t CurveLog::BytesFor(int points) const {
  const size_t point_bytes = sizeof(Vec3) + (1 + shape_.sample_width) * sizeof(double) +
                             3 * (shape_.float_velocity ? sizeof(float) : sizeof(double)) +
                             (shape_.has_locations ? sizeof(Location) : 0) +
                             (shape_.has_own_velocities ? sizeof(Vec3) : 0);
  return (sizeof(Segment) + points * point_bytes + 7) / 8 * 8;
}

// Joining the curves for output takes up to a third as much again as their log.
void CurveLog::CheckRoomFor(int64_t bytes) {
  const int64_t total = mapped_bytes_ += bytes;
  if (total / kBytesPerCheck == (total - bytes) / kBytesPerCheck) return;
  if (FreeMemoryBytes() > total / 3 + kBytesPerCheck) return;
  throw Error("The curves have reached ", total / kMiB,
              " MiB, and would not fit in this process's memory. Raise "
              "RecordEvery or RecordInterval, or use fewer seeds or a lower limit.");
}

std::byte* CurveLog::Reserve(Part& part, int64_t particle, size_t bytes) {
  std::vector<Block>& blocks = part.shelves[particle * kShelves / shape_.particles];
  if (blocks.empty() || blocks.back().used + bytes > blocks.back().memory.size()) {
    // A huge page is resident as a whole, which a short log should not pay for on every shelf.
    const size_t size = std::max(bytes, blocks.size() < 2 ? kFirstBlockBytes : kBlockBytes);
    CheckRoomFor(static_cast<int64_t>(size));
    blocks.push_back({MappedMemory(size)});
  }
  Block& block = blocks.back();
  return block.memory.data() + std::exchange(block.used, block.used + bytes);
}

}  // namespace sluice
