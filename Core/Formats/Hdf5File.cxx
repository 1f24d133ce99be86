#include "Core/Base/Hdf5Id.h"
#include "Core/Formats/ArrayFile.h"

namespace sluice {
namespace {

constexpr hssize_t kMaxAttributeValues = 4096;

// Holds the libraries' lock, and keeps HDF5 from printing its errors.
class Hdf5Turn {
 public:
  Hdf5Turn() {
    H5Eget_auto2(H5E_DEFAULT, &print_, &context_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Hdf5Turn(const Hdf5Turn&) = delete;
  Hdf5Turn& operator=(const Hdf5Turn&) = delete;
  ~Hdf5Turn() { H5Eset_auto2(H5E_DEFAULT, print_, context_); }

 private:
  std::lock_guard<std::mutex> lock_{array_libraries};
  H5E_auto2_t print_ = nullptr;
  void* context_ = nullptr;
};

std::optional<ScalarType> ScalarTypeOf(hid_t type) {
  const size_t bytes = H5Tget_size(type);
  if (H5Tget_class(type) == H5T_FLOAT)
    return bytes <= 4 ? ScalarType::kFloat32 : ScalarType::kFloat64;
  if (H5Tget_class(type) != H5T_INTEGER || bytes == 0 || bytes > 8) return std::nullopt;
  return static_cast<ScalarType>(1 + 2 * std::bit_width(bytes - 1) +
                                 (H5Tget_sign(type) == H5T_SGN_NONE ? 1 : 0));
}

Attribute ReadHdf5Attribute(hid_t object, const std::string& name) {
  const Hdf5Id attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Hdf5Id type(H5Aget_type(attribute));
  const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
  Attribute read;
  if (ScalarTypeOf(type) && count > 0 && count <= kMaxAttributeValues) {
    read.numbers.resize(count);
    Hdf5Did(H5Aread(attribute, H5T_NATIVE_DOUBLE, read.numbers.data()) >= 0);
  } else if (count == 1 && H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) > 0) {
    char* text = nullptr;
    Hdf5Did(H5Aread(attribute, type, static_cast<void*>(&text)) >= 0);
    read.text = text != nullptr ? text : "";
    H5free_memory(text);
  } else if (count == 1 && H5Tget_class(type) == H5T_STRING) {
    std::vector<char> text(H5Tget_size(type) + 1);
    Hdf5Did(H5Aread(attribute, type, text.data()) >= 0);
    read.text = text.data();
  }
  return read;
}

Variable DescribeObject(hid_t file, const std::string& name) {
  Variable variable{name};
  const Hdf5Id object(H5Oopen(file, name.empty() ? "/" : name.c_str(), H5P_DEFAULT));
  const auto note = [](hid_t, const char* attribute, const H5A_info_t*, void* to) -> herr_t {
    static_cast<Variable*>(to)->attributes.try_emplace(attribute);
    return 0;
  };
  Hdf5Did(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &variable) >= 0);
  for (auto& [key, attribute] : variable.attributes) attribute = ReadHdf5Attribute(object, key);
  if (H5Iget_type(object) != H5I_DATASET) return variable;

  const auto type = ScalarTypeOf(Hdf5Id(H5Dget_type(object)));
  variable.is_numeric = type.has_value();
  variable.type = type.value_or(variable.type);
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(Hdf5Id(H5Dget_space(object)), sizes.data(), nullptr);
  Hdf5Did(rank >= 0);
  variable.shape.assign(sizes.begin(), sizes.begin() + rank);
  const Hdf5Id creation(H5Dget_create_plist(object));
  if (H5Pget_layout(creation) != H5D_CHUNKED) return variable;
  Hdf5Did(H5Pget_chunk(creation, rank, sizes.data()) == rank);
  variable.chunk.assign(sizes.begin(), sizes.begin() + rank);
  variable.is_filtered = H5Pget_nfilters(creation) > 0;
  return variable;
}

class Hdf5File final : public ArrayFile {
 public:
  explicit Hdf5File(std::string path) : path_(std::move(path)) {
    InTurn([&] {
      const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
      Hdf5Did(H5Pset_cache(access, 0, 0, 0, 1) >= 0);  // Chunks are cached within our own budget.
      file_.emplace(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access));
    });
  }
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File() override {
    const Hdf5Turn turn;
    data_sets_.clear();
    file_.reset();
  }

  // The root has no name. Links to other files are not followed.
  [[nodiscard]] std::vector<Variable> List() const override {
    std::vector<Variable> variables;
    InTurn([&] {
      std::vector<std::string> names{""};
      const auto note = [](hid_t, const char* name, const H5L_info_t* link, void* to) -> herr_t {
        auto& found = *static_cast<std::vector<std::string>*>(to);
        if (link->type == H5L_TYPE_HARD) found.emplace_back(name);
        return found.size() > kMaxVariables ? 1 : 0;
      };
      Hdf5Did(H5Lvisit(*file_, H5_INDEX_NAME, H5_ITER_INC, note, &names) >= 0);
      if (names.size() > kMaxVariables) throw Error("it has over ", kMaxVariables, " objects");
      for (const std::string& name : names) variables.push_back(DescribeObject(*file_, name));
    });
    return variables;
  }

  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override {
    InTurn([&] {
      if (!data_sets_.contains(variable.name)) {
        data_sets_.try_emplace(variable.name, H5Dopen2(*file_, variable.name.c_str(), H5P_DEFAULT));
      }
      const hid_t data = data_sets_.at(variable.name);
      const std::vector<hsize_t> first(start.begin(), start.end());
      const std::vector<hsize_t> sizes(count.begin(), count.end());
      const Hdf5Id part(H5Dget_space(data));
      Hdf5Did(H5Sget_simple_extent_ndims(part) == std::ssize(sizes) &&
              H5Sselect_hyperslab(part, H5S_SELECT_SET, first.data(), nullptr, sizes.data(),
                                  nullptr) >= 0);
      const Hdf5Id memory(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
      Hdf5Did(H5Dread(data, Hdf5TypeOf(variable.type), memory, part, H5P_DEFAULT, out) >= 0);
    });
  }

 private:
  template <class Work>
  void InTurn(const Work& work) const {
    const Hdf5Turn turn;
    try {
      work();
    } catch (const Error& failure) {
      throw Error("Cannot read ", Quoted(path_), ": ", failure.what(), ".");
    }
  }

  std::string path_;
  std::optional<Hdf5Id> file_;
  mutable std::map<std::string, Hdf5Id> data_sets_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenHdf5(const std::string& path) {
  return std::make_unique<Hdf5File>(path);
}

}  // namespace sluice
