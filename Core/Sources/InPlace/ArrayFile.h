// A file of named arrays: NetCDF, HDF5 or Zarr.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "Core/Base/Bytes.h"
#include "Core/Base/ScalarType.h"

namespace sluice {

inline constexpr size_t kMaxVariables = 1 << 16;

// The name of the Variable that has the attributes of a whole NetCDF file or Zarr group.
inline constexpr const char* kGlobalAttributes = "/";

struct Attribute {
  std::string text;
  std::vector<double> numbers;
  ScalarType type = ScalarType::kFloat64;
};

// An array, or anything else that has attributes.
struct Variable {
  std::string name;
  bool is_numeric = false;
  ScalarType type = ScalarType::kFloat64;
  std::vector<int64_t> shape;  // The slowest dimension first.
  std::vector<int64_t> chunk;  // Empty if it is contiguous.
  bool is_filtered = false;    // Then a chunk can only be read whole.
  std::vector<std::string> dimensions;
  std::map<std::string, Attribute, std::less<>> attributes;
  std::vector<std::string> other_files;  // Those that it is linked to, or takes its values from.
  std::string fault;                     // A clause, if its values cannot be had.

  [[nodiscard]] const Attribute& operator[](std::string_view attribute) const {
    static const Attribute absent;
    const auto found = attributes.find(attribute);
    return found != attributes.end() ? found->second : absent;
  }
  [[nodiscard]] double Count() const {
    double count = 1;
    for (const int64_t size : shape) count *= static_cast<double>(size);
    return count;
  }
};

// Thread-safe, and read-only. Failures throw Error and name the file.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;

  [[nodiscard]] virtual std::vector<Variable> List() const = 0;
  // Fills `out` with a hyperslab in the variable's own type, with the last dimension fastest.
  virtual void Read(const Variable& variable, std::span<const int64_t> start,
                    std::span<const int64_t> count, std::byte* out) const = 0;
};

using OpenArrayFile = std::unique_ptr<ArrayFile> (*)(const std::string& path);
std::unique_ptr<ArrayFile> OpenHdf5(const std::string& path);
std::unique_ptr<ArrayFile> OpenNetcdf(const std::string& path);

// Neither of those libraries is thread-safe, and one may call the other.
inline std::mutex array_libraries;

}  // namespace sluice
