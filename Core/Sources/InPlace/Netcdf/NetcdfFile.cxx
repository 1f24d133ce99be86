#include <dlfcn.h>
#include <netcdf.h>
#include <netcdf_filter.h>

#include <cmath>
#include <set>

#include "Core/Base/FileSystem.h"
#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {
namespace {

using NetcdfName = std::array<char, NC_MAX_NAME + 1>;

std::optional<ScalarType> ScalarTypeOfNetcdf(nc_type type) {
  constexpr std::array kTypes{NC_BYTE, NC_UBYTE, NC_SHORT,  NC_USHORT, NC_INT,
                              NC_UINT, NC_INT64, NC_UINT64, NC_FLOAT,  NC_DOUBLE};
  const auto found = std::ranges::find(kTypes, type);
  if (found == kTypes.end()) return std::nullopt;
  return static_cast<ScalarType>(found - kTypes.begin() + 1);
}

double PaddedToFour(double bytes) { return std::ceil(bytes / 4) * 4; }

// netCDF-C stops its HDF5, which need not be ours, from printing errors on one thread only. On any
// other, HDF5 would print one for each optional attribute that a file lacks.
void SilenceHdf5OnThisThread() {
  thread_local bool is_silent = false;
  Dl_info netcdf{};
  if (std::exchange(is_silent, true) || dladdr(reinterpret_cast<void*>(&nc_open), &netcdf) == 0)
    return;
  void* library = dlopen(netcdf.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  using SetPrinter = int (*)(int64_t stack, void* printer, void* context);
  if (const auto set = reinterpret_cast<SetPrinter>(dlsym(library, "H5Eset_auto2")))
    set(0, nullptr, nullptr);
  dlclose(library);
}

class NetcdfLock {
 public:
  NetcdfLock() { SilenceHdf5OnThisThread(); }

 private:
  std::lock_guard<std::mutex> lock_{array_libraries};
};

class NetcdfFile final : public ArrayFile {
 public:
  explicit NetcdfFile(std::string path) : path_(std::move(path)) {
    // The library would take some relative paths for URLs.
    const std::string absolute = LocalFileSystem().Resolve(path_);
    const NetcdfLock lock;
    Check(nc_open(absolute.c_str(), NC_NOWRITE, &id_));
    nc_inq_format(id_, &format_);
  }
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile() override {
    const NetcdfLock lock;
    nc_close(id_);
  }

  // Only those of the root group.
  [[nodiscard]] std::vector<Variable> List() const override {
    const NetcdfLock lock;
    int count = 0;
    Check(nc_inq_nvars(id_, &count));
    if (std::cmp_greater(count, kMaxVariables))
      throw Error(Quoted(path_), " has over ", kMaxVariables, " variables.");
    std::vector<Variable> variables;
    for (int number = 0; number < count; ++number) variables.push_back(Describe(number));
    if (!IsHdf5()) CheckLength(variables);
    variables.push_back({.name = kGlobalAttributes, .attributes = ReadAttributes(NC_GLOBAL)});
    return variables;
  }

  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override {
    const std::vector<size_t> first(start.begin(), start.end());
    const std::vector<size_t> sizes(count.begin(), count.end());
    const NetcdfLock lock;
    int number = 0;
    Check(nc_inq_varid(id_, variable.name.c_str(), &number));
    // Chunks are cached within our own budget.
    if (!variable.chunk.empty() && uncached_.insert(number).second) {
      Check(nc_set_var_chunk_cache(id_, number, 1, 1, 1));
    }
    Check(nc_get_vara(id_, number, first.data(), sizes.data(), out));
  }

 private:
  [[nodiscard]] bool IsHdf5() const {
    return format_ == NC_FORMAT_NETCDF4 || format_ == NC_FORMAT_NETCDF4_CLASSIC;
  }

  void Check(int status) const {
    if (status != NC_NOERR)
      throw Error("Cannot read ", Quoted(path_), ": ", nc_strerror(status), ".");
  }

  [[nodiscard]] Attribute ReadAttribute(int variable, const char* name) const {
    nc_type type = NC_NAT;
    size_t count = 0;
    Check(nc_inq_att(id_, variable, name, &type, &count));
    Attribute read;
    if (const auto scalar = ScalarTypeOfNetcdf(type); scalar && count > 0) {
      read = {{}, std::vector<double>(count), *scalar};
      Check(nc_get_att_double(id_, variable, name, read.numbers.data()));
    } else if (type == NC_CHAR) {
      std::vector<char> text(count + 1);
      Check(nc_get_att_text(id_, variable, name, text.data()));
      read.text = text.data();
    } else if (type == NC_STRING && count == 1) {
      char* text = nullptr;
      Check(nc_get_att_string(id_, variable, name, &text));
      read.text = text != nullptr ? text : "";
      nc_free_string(1, &text);
    }
    return read;
  }

  [[nodiscard]] decltype(Variable::attributes) ReadAttributes(int variable) const {
    int count = 0;
    Check(nc_inq_varnatts(id_, variable, &count));
    decltype(Variable::attributes) attributes;
    for (int at = 0; at < count; ++at) {
      NetcdfName name{};
      Check(nc_inq_attname(id_, variable, at, name.data()));
      attributes[name.data()] = ReadAttribute(variable, name.data());
    }
    return attributes;
  }

  [[nodiscard]] Variable Describe(int number) const {
    NetcdfName name{};
    nc_type type = NC_NAT;
    int rank = 0;
    Check(nc_inq_var(id_, number, name.data(), &type, &rank, nullptr, nullptr));
    const auto scalar = ScalarTypeOfNetcdf(type);
    Variable variable{name.data(), scalar.has_value(), scalar.value_or(ScalarType::kUInt8)};
    std::vector<int> dimensions(rank);
    Check(nc_inq_vardimid(id_, number, dimensions.data()));
    for (const int dimension : dimensions) {
      size_t size = 0;
      Check(nc_inq_dim(id_, dimension, name.data(), &size));
      variable.dimensions.emplace_back(name.data());
      variable.shape.push_back(static_cast<int64_t>(size));
    }
    variable.attributes = ReadAttributes(number);
    // Only text of a fixed length is read, as letters.
    if (!scalar && type != NC_CHAR) variable.fault = "it holds neither numbers nor letters";
    int storage = NC_CONTIGUOUS;
    std::vector<size_t> chunk(rank);
    if (IsHdf5()) Check(nc_inq_var_chunking(id_, number, &storage, chunk.data()));
    if (storage != NC_CHUNKED) return variable;
    variable.chunk.assign(chunk.begin(), chunk.end());
    size_t filters = 0;
    variable.is_filtered =
        nc_inq_var_filter_ids(id_, number, &filters, nullptr) != NC_NOERR || filters > 0;
    return variable;
  }

  // In the header of a classic file.
  [[nodiscard]] double CountBytes() const { return format_ == NC_FORMAT_CDF5 ? 8 : 4; }
  [[nodiscard]] double NameBytes(std::string_view name) const {
    return CountBytes() + PaddedToFour(static_cast<double>(name.size()));
  }
  [[nodiscard]] double AttributeBytes(int variable) const {
    int count = 0;
    Check(nc_inq_varnatts(id_, variable, &count));
    double bytes = 4 + CountBytes();
    for (int at = 0; at < count; ++at) {
      NetcdfName name{};
      nc_type type = NC_NAT;
      size_t values = 0;
      Check(nc_inq_attname(id_, variable, at, name.data()));
      Check(nc_inq_att(id_, variable, name.data(), &type, &values));
      values *= SizeOf(ScalarTypeOfNetcdf(type).value_or(ScalarType::kUInt8));
      bytes +=
          NameBytes(name.data()) + 4 + CountBytes() + PaddedToFour(static_cast<double>(values));
    }
    return bytes;
  }

  // The library gives zeros for what a classic file lacks at its end.
  void CheckLength(const std::vector<Variable>& variables) const {
    int dimensions = 0;
    Check(nc_inq_ndims(id_, &dimensions));
    double least = 12 + 3 * CountBytes() + AttributeBytes(NC_GLOBAL);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      NetcdfName name{};
      Check(nc_inq_dimname(id_, dimension, name.data()));
      least += NameBytes(name.data()) + CountBytes();
    }
    for (int number = 0; number < std::ssize(variables); ++number) {
      const Variable& variable = variables[number];
      least += NameBytes(variable.name) +
               CountBytes() * static_cast<double>(variable.shape.size() + 2) +
               AttributeBytes(number) + (format_ == NC_FORMAT_CLASSIC ? 8 : 12) +
               variable.Count() * static_cast<double>(SizeOf(variable.type));
    }
    const uint64_t size = LocalFileSystem().Open(path_)->Size();
    if (static_cast<double>(size) >= least) return;
    throw CorruptData(path_, Text("it is truncated, with ", size, " bytes of at least ", least));
  }

  std::string path_;
  int id_ = 0;
  int format_ = 0;
  mutable std::set<int> uncached_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenNetcdf(const std::string& path) {
  return std::make_unique<NetcdfFile>(path);
}

}  // namespace sluice
