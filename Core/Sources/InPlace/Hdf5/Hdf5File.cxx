#include "Core/Sources/InPlace/Hdf5/Hdf5Sources.h"

namespace sluice {
namespace {

constexpr hssize_t kMaxAttributeValues = 4096;
constexpr size_t kMaxGroupDepth = 64;

// Holds the libraries' lock, and keeps HDF5 from printing its errors.
class Hdf5Lock {
 public:
  Hdf5Lock() {
    H5Eget_auto2(H5E_DEFAULT, &print_, &context_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Hdf5Lock(const Hdf5Lock&) = delete;
  Hdf5Lock& operator=(const Hdf5Lock&) = delete;
  ~Hdf5Lock() { H5Eset_auto2(H5E_DEFAULT, print_, context_); }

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
  if (const auto scalar = ScalarTypeOf(type); scalar && count > 0 && count <= kMaxAttributeValues) {
    read.type = *scalar;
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

Variable DescribeObject(hid_t object, const std::string& name) {
  Variable variable{name};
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
  DescribeHdf5Storage(object, variable);
  return variable;
}

// Equal for two handles of one open object.
std::string IdentityOf(hid_t object) {
  H5O_info_t info{};
#if H5_VERSION_GE(1, 12, 0)
  Hdf5Did(H5Oget_info(object, &info, H5O_INFO_BASIC) >= 0);
  return Text(info.fileno, ":", AsText(std::as_bytes(std::span(&info.token, 1))));
#else
  Hdf5Did(H5Oget_info2(object, &info, H5O_INFO_BASIC) >= 0);
  return Text(info.fileno, ":", info.addr);
#endif
}

std::string DescribeBrokenLink(hid_t group, const std::string& name) {
  H5L_info_t link{};
  Hdf5Did(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT) >= 0);
  if (link.type == H5L_TYPE_HARD) throw Error("the object ", Quoted(name), " is damaged");
  std::vector<char> value(link.u.val_size + 1);
  Hdf5Did(H5Lget_val(group, name.c_str(), value.data(), link.u.val_size, H5P_DEFAULT) >= 0);
  const char* file = nullptr;
  const char* target = value.data();
  if (link.type == H5L_TYPE_EXTERNAL)
    Hdf5Did(H5Lunpack_elink_val(value.data(), link.u.val_size, nullptr, &file, &target) >= 0);
  return Text("it is a link to ", Quoted(target), file != nullptr ? " of " + Quoted(file) : "",
              ", which is missing");
}

// Follows every link, but for those that lead back to a group in `above`.
void ListObjects(hid_t object, const std::string& name, const std::string& own_path,
                 std::vector<std::string> above, std::vector<Variable>& variables) {
  if (variables.size() >= kMaxVariables) throw Error("it has over ", kMaxVariables, " objects");
  if (above.size() > kMaxGroupDepth) throw Error("its groups are over ", kMaxGroupDepth, " deep");
  const bool is_group = H5Iget_type(object) == H5I_GROUP;
  if (is_group && std::ranges::count(above, IdentityOf(object)) > 0) return;
  variables.push_back(DescribeObject(object, name));
  if (const std::string path = Hdf5FileOf(object); path != own_path)
    variables.back().other_files.push_back(path);
  if (!is_group) return;
  above.push_back(IdentityOf(object));
  std::vector<std::string> links;
  const auto note = [](hid_t, const char* link, const H5L_info_t*, void* to) -> herr_t {
    auto& found = *static_cast<std::vector<std::string>*>(to);
    found.emplace_back(link);
    return found.size() > kMaxVariables ? 1 : 0;
  };
  Hdf5Did(H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &links) >= 0);
  for (const std::string& link : links) {
    const std::string path = name.empty() ? link : Text(name, "/", link);
    const hid_t member = H5Oopen(object, link.c_str(), H5P_DEFAULT);
    if (member >= 0) {
      ListObjects(Hdf5Id(member), path, own_path, above, variables);
    } else {
      variables.push_back({.name = path, .fault = DescribeBrokenLink(object, link)});
    }
  }
}

class Hdf5File final : public ArrayFile {
 public:
  explicit Hdf5File(std::string path) : path_(std::move(path)) {
    WithLock([&] {
      const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
      Hdf5Did(H5Pset_cache(access, 0, 0, 0, 1) >= 0);  // Chunks are cached within our own budget.
      file_.emplace(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access));
    });
  }
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File() override {
    const Hdf5Lock lock;
    data_sets_.clear();
    file_.reset();
  }

  // The root has no name.
  [[nodiscard]] std::vector<Variable> List() const override {
    std::vector<Variable> variables;
    WithLock([&] {
      const Hdf5Id root(H5Oopen(*file_, "/", H5P_DEFAULT));
      ListObjects(root, "", Hdf5FileOf(root), {}, variables);
    });
    return variables;
  }

  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override {
    WithLock([&] {
      if (!data_sets_.contains(variable.name)) {
        data_sets_.try_emplace(variable.name, H5Dopen2(*file_, variable.name.c_str(), H5P_DEFAULT));
      }
      const hid_t data = data_sets_.at(variable.name);
      if (count.empty() && H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(data))) == 1)
        return Hdf5Did(
            H5Dread(data, Hdf5TypeOf(variable.type), H5S_ALL, H5S_ALL, H5P_DEFAULT, out) >= 0);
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
  void WithLock(const Work& work) const {
    const Hdf5Lock lock;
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
