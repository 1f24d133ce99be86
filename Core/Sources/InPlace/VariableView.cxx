#include "Core/Sources/InPlace/VariableView.h"

namespace sluice {
namespace {

constexpr double kLargestPlainChunk = kMiB;
constexpr double kLargestChunk = 2048.0 * kMiB;

// If the budget is short, small chunks are decoded again, which costs milliseconds. With large
// chunks, each component's current chunk must stay in memory. With huge ones, so must every chunk
// that one page touches.
constexpr double kLargeChunk = kMiB;
constexpr double kHugeChunk = 32 * kMiB;

// The shape in which a variable is read and cached: whole chunks, unless a part of a large one can
// be read alone, and otherwise short planes of long rows.
std::vector<int64_t> TileShape(const OpenedFile& file, const Variable& variable,
                               const AxisMap& map) {
  std::vector<int64_t> tile = variable.chunk.empty() ? variable.shape : variable.chunk;
  if (map.components >= 0) tile[map.components] = variable.shape[map.components];
  auto bytes = static_cast<double>(SizeOf(variable.type));
  for (size_t at = 0; at < tile.size(); ++at) {
    tile[at] = std::clamp<int64_t>(tile[at], 1, std::max<int64_t>(variable.shape[at], 1));
    bytes *= static_cast<double>(tile[at]);
  }
  if (variable.is_filtered && bytes > kLargestChunk) {
    throw Error(Quoted(variable.name), " in ", Quoted(file.path()),
                " has compressed chunks of over 2 GiB. Give it smaller ones.");
  }
  if (variable.is_filtered || (!variable.chunk.empty() && bytes <= kLargestPlainChunk)) return tile;
  std::array<int64_t, 3> most{1024, 16, 1};
  for (int at = static_cast<int>(tile.size()) - 1, taken = 0; at >= 0; --at) {
    if (at == map.components) continue;
    tile[at] = std::ranges::count(map.space, at) > 0 ? std::min(tile[at], most[taken++]) : 1;
  }
  return tile;
}

class VariableReader {
 public:
  VariableReader(const OpenedFile& file, Variable variable, AxisMap map)
      : file_(file),
        variable_(std::move(variable)),
        map_(std::move(map)),
        tile_(TileShape(file, variable_, map_)) {
    variable_.attributes.clear();
    map_.fixed.resize(tile_.size());
  }

  [[nodiscard]] Index3 TileInSpace() const {
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis)
      size[axis] = map_.space[axis] < 0 ? kMaxPointsPerAxis : tile_[map_.space[axis]];
    return size;
  }

  [[nodiscard]] ChunkLoad Load() const {
    if (!variable_.is_filtered) return {};
    auto decoded = static_cast<double>(SizeOf(variable_.type));
    double kept = decoded;
    for (const int64_t size : variable_.chunk) decoded *= static_cast<double>(size);
    for (const int64_t size : tile_) kept *= static_cast<double>(size);
    decoded = std::clamp(decoded, 0.0, 2 * kLargestChunk);
    if (decoded <= kLargeChunk) return {};
    double touched = kept + 256;
    for (int axis = 0; axis < 3; ++axis) {
      if (map_.space[axis] < 0) continue;
      const int64_t size = tile_[map_.space[axis]];
      const int64_t points = variable_.shape[map_.space[axis]];
      touched *= static_cast<double>(std::min((kDefaultBlockletCells[axis] + size - 1) / size + 1,
                                              (points + size - 1) / size));
    }
    return {static_cast<int64_t>(decoded < kHugeChunk ? kept + 256 : touched),
            static_cast<int64_t>(touched), static_cast<int64_t>(decoded),
            map_.time >= 0 && tile_[map_.time] < variable_.shape[map_.time]};
  }

  [[nodiscard]] int64_t Components() const {
    return map_.components < 0 ? 1 : variable_.shape[map_.components];
  }

  void Read(uint32_t step, std::span<const BoxTarget> targets) const {
    std::vector<int64_t> at = map_.fixed;
    if (map_.time >= 0) at[map_.time] = step;
    for (const auto& [code, wanting] : GroupByTile(targets, TileInSpace())) {
      const Box box = SpanOfTiles(BoxAt(MortonIndex(code)), TileInSpace());
      for (int axis = 0; axis < 3; ++axis) {
        if (map_.space[axis] >= 0) at[map_.space[axis]] = box.begin[axis];
      }
      ReadFromTile(at, box, wanting);
    }
  }

 private:
  // `corner` has the variable's indices of the first sample of `box`.
  void ReadFromTile(const std::vector<int64_t>& corner, const Box& box,
                    std::span<const BoxTarget* const> targets) const {
    const size_t rank = tile_.size();
    std::vector<int64_t> start(rank);
    std::vector<int64_t> count(rank);
    std::vector<int64_t> strides(rank);
    int64_t bytes = SizeOf(variable_.type);
    int64_t first = 0;
    for (size_t at = rank; at-- > 0;) {
      start[at] = corner[at] - corner[at] % tile_[at];
      count[at] = std::min(tile_[at], variable_.shape[at] - start[at]);
      strides[at] = std::exchange(bytes, bytes * count[at]);
      first += (corner[at] - start[at]) * strides[at];
    }
    std::vector<int64_t> key = start;
    key.push_back(serial_);
    // The libraries serve one thread at a time anyway, and large chunks must not pile up.
    const bool alone = !file_.files->IsZarr(file_.number) || bytes > 4 * kMiB;
    const auto tile = file_.files->chunks().Get(key, bytes, alone, [&](std::byte* out) {
      file_.Get()->Read(variable_, start, count, out);
      file_.files->FinishReads(file_.number, 1, bytes);
    });
    const auto stride = [&](int dimension) { return dimension < 0 ? 0 : strides[dimension]; };
    const std::array steps{stride(map_.space[0]), stride(map_.space[1]), stride(map_.space[2]),
                           stride(map_.components)};
    for (const BoxTarget* target : targets) {
      WithScalarType(variable_.type, [&](auto value) {
        Gather<sizeof(value)>(&tile->data[first], box, steps, *target);
      });
    }
  }

  template <size_t kBytes>
  void Gather(const std::byte* from, const Box& box, const std::array<int64_t, 4>& steps,
              const BoxTarget& target) const {
    const int64_t components = Components();
    Box starts = Intersection(box, target.box);
    const bool has_rows = components == 1 && steps[0] == kBytes;
    const int64_t row_bytes = starts.Size(0) * kBytes;
    if (has_rows) starts.end[0] = starts.begin[0] + 1;
    ForEachIndex(starts, [&](const Index3& at) {
      const std::byte* tuple = from + (at[0] - box.begin[0]) * steps[0] +
                               (at[1] - box.begin[1]) * steps[1] +
                               (at[2] - box.begin[2]) * steps[2];
      std::byte* out = target.out + target.box.OffsetOf(at) * components * kBytes;
      if (has_rows) return static_cast<void>(std::memcpy(out, tuple, row_bytes));
      for (int64_t c = 0; c < components; ++c)
        std::memcpy(out + c * kBytes, tuple + c * steps[3], kBytes);
    });
  }

  OpenedFile file_;
  Variable variable_;
  AxisMap map_;
  std::vector<int64_t> tile_;
  int64_t serial_ = file_.files->chunks().NewSerial();
};

}  // namespace

void CheckReadable(const OpenedFile& file, const Variable& variable) {
  if (variable.fault.empty()) return;
  throw Error("Cannot read ", Quoted(variable.name), " in ", Quoted(file.path()), ": ",
              variable.fault, ". Restore what is missing, or choose other arrays with Variables.");
}

LazyArray ViewOfVariable(const OpenedFile& file, Variable variable, AxisMap map,
                         Centering centering) {
  CheckReadable(file, variable);
  LazyArray array{{variable.name, centering, variable.type}};
  const bool is_filtered = variable.is_filtered;
  const auto reader =
      std::make_shared<const VariableReader>(file, std::move(variable), std::move(map));
  if (reader->Components() < 1 || reader->Components() > kMaxComponents) {
    throw Error(Quoted(array.info.name), " in ", Quoted(file.path()), " has ", reader->Components(),
                " components; it must have from 1 to ", kMaxComponents, ".");
  }
  array.info.components = static_cast<int>(reader->Components());
  array.read = [reader](uint32_t step, uint32_t, std::span<const BoxTarget> targets) {
    reader->Read(step, targets);
  };
  if (is_filtered) array.packed_tile = reader->TileInSpace();
  array.chunks = reader->Load();
  return array;
}

std::vector<double> ReadSmallVariable(const OpenedFile& file, const Variable& variable) {
  CheckReadable(file, variable);
  if (variable.Count() > kMaxPointsPerAxis || !variable.is_numeric) {
    throw Error(Quoted(variable.name), " in ", Quoted(file.path()), " must hold at most ",
                kMaxPointsPerAxis, " numbers.");
  }
  return WithScalarType(variable.type, [&]<class T>(T) {
    std::vector<T> values(static_cast<size_t>(variable.Count()));
    if (values.empty()) return std::vector<double>();
    file.Get()->Read(variable, std::vector<int64_t>(variable.shape.size()), variable.shape,
                     reinterpret_cast<std::byte*>(values.data()));
    file.files->FinishReads(file.number, 1, std::ssize(values) * int64_t{sizeof(T)});
    return std::vector<double>(values.begin(), values.end());
  });
}

std::string ReadLetters(const OpenedFile& file, const Variable& variable) {
  constexpr double kMostLetters = 64.0 * kMiB;
  if (variable.is_numeric || !variable.fault.empty() || variable.shape.empty() ||
      variable.Count() == 0 || variable.Count() > kMostLetters)
    return {};
  std::string letters(static_cast<size_t>(variable.Count()) * SizeOf(variable.type), '\0');
  file.Get()->Read(variable, std::vector<int64_t>(variable.shape.size()), variable.shape,
                   reinterpret_cast<std::byte*>(letters.data()));
  file.files->FinishReads(file.number, 1, std::ssize(letters));
  return letters;
}

}  // namespace sluice
