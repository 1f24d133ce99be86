// A plain tracer over flat files of float32 vectors on the unit cube, which it maps or loads whole.
// Usage: SluiceFlat map|load POINTS SEEDS ENDS FILE...
// It releases the seeds four times an interval, takes eight RK4 steps an interval, and prints JSON.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace {

using Point = std::array<double, 3>;

template <typename T>
void ReadInto(const std::string& path, std::vector<T>& values) {
  values.resize(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path).read(reinterpret_cast<char*>(values.data()),
                           static_cast<std::streamsize>(values.size() * sizeof(T)));
}

// One time step at a time.
class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { Unmap(); }

  void Load(const std::string& path) {
    ReadInto(path, loaded_);
    values = loaded_.data();
  }

  // Reading ahead would load most of each file.
  void Map(const std::string& path) {
    Unmap();
    const int file = open(path.c_str(), O_RDONLY);
    bytes_ = std::filesystem::file_size(path);
    mapping_ = mmap(nullptr, bytes_, PROT_READ, MAP_SHARED, file, 0);
    madvise(mapping_, bytes_, MADV_RANDOM);
    close(file);
    values = static_cast<const float*>(mapping_);
  }

  const float* values = nullptr;

 private:
  void Unmap() {
    if (mapping_ != nullptr) munmap(mapping_, bytes_);
  }

  std::vector<float> loaded_;
  void* mapping_ = nullptr;
  size_t bytes_ = 0;
};

struct Interval {
  const float* before;
  const float* after;
  int64_t points;
  double length;

  [[nodiscard]] Point Velocity(const Point& at, double share) const {
    Point weight;
    int64_t cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const double index = at[axis] * static_cast<double>(points - 1);
      const int64_t low = std::clamp<int64_t>(static_cast<int64_t>(index), 0, points - 2);
      weight[axis] = index - static_cast<double>(low);
      cell = cell * points + low;
    }
    Point sum{};
    for (int corner = 0; corner < 8; ++corner) {
      const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
      const double part = (i ? weight[0] : 1 - weight[0]) * (j ? weight[1] : 1 - weight[1]) *
                          (k ? weight[2] : 1 - weight[2]);
      const int64_t first = 3 * (cell + i + points * (j + points * k));
      for (int axis = 0; axis < 3; ++axis)
        sum[axis] += part * ((1 - share) * before[first + axis] + share * after[first + axis]);
    }
    return sum;
  }

  void Advance(std::span<Point> particles, int eighth) const {
    for (Point& at : particles) {
      Point slope{}, total{};
      for (const auto& [reach, weight] : {std::pair{0.0, 1}, {0.5, 2}, {0.5, 2}, {1.0, 1}}) {
        Point stage = at;
        for (int axis = 0; axis < 3; ++axis) stage[axis] += reach * length / 8 * slope[axis];
        slope = Velocity(stage, (eighth + reach) / 8);
        for (int axis = 0; axis < 3; ++axis) total[axis] += weight * slope[axis];
      }
      for (int axis = 0; axis < 3; ++axis) at[axis] += length / 48 * total[axis];
    }
  }
};

void AdvanceOnAllCores(const Interval& interval, std::span<Point> all, int eighth) {
  const size_t cores = std::thread::hardware_concurrency();
  std::vector<std::jthread> threads;
  for (size_t core = 0; core < cores; ++core) {
    const size_t first = all.size() * core / cores, end = all.size() * (core + 1) / cores;
    threads.emplace_back([=] { interval.Advance(all.subspan(first, end - first), eighth); });
  }
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  const std::span<const std::string> files = std::span(words).subspan(4);
  const auto open = words[0] == "map" ? &Step::Map : &Step::Load;
  std::vector<Point> seeds, particles;
  ReadInto(words[2], seeds);

  const auto start = std::chrono::steady_clock::now();
  std::array<Step, 2> steps;
  (steps[0].*open)(files[0]);
  for (size_t step = 1; step < files.size(); ++step) {
    (steps[step % 2].*open)(files[step]);
    const Interval interval{steps[1 - step % 2].values, steps[step % 2].values,
                            std::stoll(words[1]), 1.0 / 64};
    for (int eighth = 0; eighth < 8; ++eighth) {
      if (eighth % 2 == 0) particles.insert(particles.end(), seeds.begin(), seeds.end());
      AdvanceOnAllCores(interval, particles, eighth);
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  std::ofstream(words[3]).write(reinterpret_cast<const char*>(particles.data()),
                                static_cast<std::streamsize>(particles.size() * sizeof(Point)));
  std::cout << "{\"seconds\": " << taken.count() << "}\n";
}
