// Recorded points, kept in the order they were made until they are sorted into curves.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "Core/Base/Memory.h"
#include "Core/Kernel/Lanes.h"

namespace sluice {

// A run of one particle's points, in grid coordinates. Its data follows it in memory.
struct Segment {
  int64_t particle = 0;
  int64_t first_point = 0;  // Within the particle's curve.
  int16_t points = 0;
  bool has_locations = false;
  bool has_own_velocities = false;
  int32_t sample_width = 0;  // Values sampled at each point.

  [[nodiscard]] Vec3* Positions() { return reinterpret_cast<Vec3*>(this + 1); }
  [[nodiscard]] double* Ages() { return reinterpret_cast<double*>(Positions() + points); }
  [[nodiscard]] double* Samples() { return Ages() + points; }
  // These two only if it has them.
  [[nodiscard]] Vec3* OwnVelocities() {
    return reinterpret_cast<Vec3*>(Samples() + int64_t{points} * sample_width);
  }
  [[nodiscard]] Location* Locations() {
    return reinterpret_cast<Location*>(OwnVelocities() + (has_own_velocities ? points : 0));
  }
  // Three floats or doubles a point.
  [[nodiscard]] void* Velocities() { return Locations() + (has_locations ? points : 0); }
};

// Each thread appends to its own part, without locks. The parts are split by particle number, so
// that sorting fills the output from front to back while it frees the log, and the two together
// take little more memory than the output alone.
class CurveLog {
 public:
  struct Shape {
    int64_t particles = 0;
    int threads = 1;
    bool float_velocity = true;
    int sample_width = 0;
    bool has_locations = false;       // For samples in a curvilinear grid.
    bool has_own_velocities = false;  // Those of inertial particles.
  };

  explicit CurveLog(const Shape& shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }

  // Throws Error if the curves are about to exhaust this machine's memory.
  void Append(int thread, int64_t particle, int64_t first_point, const Trails::Trail& trail,
              int points);

  // Until the next call, what is appended for particle n is filed under numbers[n], unless there
  // are none. They must live that long.
  void FileUnder(std::span<const int64_t> numbers) { numbers_ = numbers; }

  // These three are for one thread. A copy may come from a log of the same kind on another rank.
  void ForEach(const std::function<void(Segment&)>& visit);
  [[nodiscard]] ByteView BytesOf(const Segment& segment) const {
    return {reinterpret_cast<const std::byte*>(&segment), BytesFor(segment.points)};
  }
  void AppendCopy(ByteView segment);

  // The segments appended since the last call. Kept only if they have samples to fill in.
  std::vector<Segment*> TakeUnsampled();

  // Visits the segments of one of kShelves ranges of particles, then frees them. Threads may drain
  // different shelves at once.
  static constexpr int kShelves = 32;
  void Drain(int shelf, const std::function<void(Segment&)>& visit);

 private:
  struct Block {
    MappedMemory memory;
    size_t used = 0;
  };
  struct alignas(64) Part {
    std::array<std::vector<Block>, kShelves> shelves;
    std::vector<Segment*> unsampled;
  };

  [[nodiscard]] size_t BytesFor(int points) const;
  void CheckRoomFor(int64_t bytes);
  std::byte* Reserve(Part& part, int64_t particle, size_t bytes);
  void Visit(const Block& block, const std::function<void(Segment&)>& visit) const;

  Shape shape_;
  std::span<const int64_t> numbers_;
  std::vector<Part> parts_;
  std::atomic<int64_t> mapped_bytes_ = 0;
};

}  // namespace sluice
