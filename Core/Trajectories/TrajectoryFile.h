// A NetCDF-4 file whose variables are on the dimensions (trajectory, obs), or on one of them.
#pragma once

#include <memory>
#include <variant>

#include "Core/Grid/Catalog.h"

namespace sluice {

using Attributes = std::vector<std::pair<std::string, std::variant<std::string, std::vector<int>>>>;

struct TrajectoryVariable {
  enum class Shape : uint8_t { kTrajectory, kObservation, kBoth };

  std::string name;
  std::optional<ScalarType> type;  // None is text.
  Shape shape = Shape::kBoth;
  Attributes attributes{};
};

// Until Commit, the file has a temporary name, and the destructor removes it. Failures throw Error,
// naming the file.
class TrajectoryFile {
 public:
  struct Layout {
    int64_t trajectories = 0;
    int64_t observations = 0;
    int64_t rows_per_chunk = 1;
    std::vector<TrajectoryVariable> variables;
    Attributes attributes;
  };
  static std::unique_ptr<TrajectoryFile> Create(const std::string& path, const Layout& layout);
  virtual ~TrajectoryFile() = default;

  // Whole rows of one of the layout's variables, from that row on. Text is one pointer a value.
  virtual void Put(size_t variable, int64_t first_row, ByteView values) = 0;
  // Makes it durable, and replaces any file of its name in one step.
  virtual void Commit() = 0;
};

}  // namespace sluice
