#include "Core/Sources/InPlace/Hdf5/Hdf5Sources.h"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// Only virtual data sets that are their own sources go deeper.
constexpr int kMaxVirtualDepth = 8;

template <class Get>
std::string Hdf5Name(const Get& get) {
  const ssize_t size = get(nullptr, 0);
  Hdf5Did(size >= 0);
  std::string name(size, '\0');
  Hdf5Did(get(name.data(), name.size() + 1) >= 0);
  return name;
}

// Where the library looks, in its order. Empty if the file is in none of those places.
std::string FindVirtualSource(const std::string& name, const std::string& own_path) {
  namespace fs = std::filesystem;
  if (name == ".") return own_path;
  const fs::path folder = fs::path(own_path).parent_path();
  const fs::path relative =
      fs::path(name).is_absolute() ? fs::path(name).filename() : fs::path(name);
  std::vector<fs::path> places;
  if (fs::path(name).is_absolute()) places.emplace_back(name);
  const char* prefixes = std::getenv("HDF5_VDS_PREFIX");
  for (std::string prefix : SplitWords(prefixes != nullptr ? prefixes : "", ":")) {
    if (prefix.starts_with("${ORIGIN}")) prefix.replace(0, 9, (folder / "").string());
    places.push_back(prefix / relative);
  }
  std::error_code ignored;
  places.insert(places.end(), {folder / relative, relative,
                               fs::canonical(own_path, ignored).parent_path() / relative});
  for (const fs::path& place : places) {
    if (fs::is_regular_file(place, ignored)) return place.string();
  }
  return {};
}

// In a source's name, "%b" is the number of a block of a series, and "%%" a percent sign.
std::string NameOfBlock(std::string_view pattern, int64_t block) {
  std::string name;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool is_escape = pattern[at] == '%' && at + 1 < pattern.size();
    at += is_escape ? 1 : 0;
    name += is_escape && pattern[at] == 'b' ? Text(block) : std::string(1, pattern[at]);
  }
  return name;
}

void DescribeStorage(hid_t data_set, int depth, Variable& variable);

void DescribeVirtualSource(const std::string& file_name, const std::string& name,
                           const std::string& own_path, int depth, Variable& variable) {
  const std::string path = FindVirtualSource(file_name, own_path);
  const std::string source = Text("its values are in ", Quoted(name), " of ", Quoted(file_name));
  if (path.empty()) throw Error(source, ", and that file is missing");
  if (depth == kMaxVirtualDepth) throw Error("it is its own source");
  if (path != own_path) variable.other_files.push_back(path);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (file < 0) throw Error(source, ", and that file cannot be read");
  const Hdf5Id held(file);
  const hid_t data_set = H5Dopen2(file, name.c_str(), H5P_DEFAULT);
  if (data_set < 0) throw Error(source, ", and that file has no such data set");
  DescribeStorage(Hdf5Id(data_set), depth + 1, variable);
}

void DescribeVirtualSources(hid_t data_set, hid_t creation, int depth, Variable& variable) {
  size_t count = 0;
  Hdf5Did(H5Pget_virtual_count(creation, &count) >= 0);
  const std::string own_path = Hdf5FileOf(data_set);
  std::set<std::pair<std::string, std::string>> sources;
  for (size_t at = 0; at < count; ++at) {
    const std::string file = Hdf5Name(
        [&](char* to, size_t size) { return H5Pget_virtual_filename(creation, at, to, size); });
    const std::string name = Hdf5Name(
        [&](char* to, size_t size) { return H5Pget_virtual_dsetname(creation, at, to, size); });
    // A series of sources ends at the first that is missing, and so does the data set.
    const bool is_series = NameOfBlock(file + name, 0) != NameOfBlock(file + name, 1);
    sources.emplace(NameOfBlock(file, 0), NameOfBlock(name, 0));
    for (int64_t block = 1; is_series && NameOfBlock(file, block) != NameOfBlock(file, 0) &&
                            !FindVirtualSource(NameOfBlock(file, block), own_path).empty();
         ++block)
      sources.emplace(NameOfBlock(file, block), NameOfBlock(name, block));
  }
  for (const auto& [file, name] : sources)
    DescribeVirtualSource(file, name, own_path, depth, variable);
}

// The library finds these from the working directory.
void DescribeRawFiles(hid_t data_set, hid_t creation, Variable& variable) {
  auto left = static_cast<hsize_t>(H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(data_set)))) *
              H5Tget_size(Hdf5Id(H5Dget_type(data_set)));
  for (int at = 0; at < H5Pget_external_count(creation) && left > 0; ++at) {
    std::array<char, 4096> name{};
    off_t offset = 0;
    hsize_t bytes = 0;
    Hdf5Did(H5Pget_external(creation, at, name.size() - 1, name.data(), &offset, &bytes) >= 0);
    bytes = std::min(bytes, left);
    left -= bytes;
    std::error_code failure;
    const uintmax_t size = std::filesystem::file_size(name.data(), failure);
    if (failure && std::getenv("HDF5_EXTFILE_PREFIX") != nullptr) continue;
    if (failure || size < offset + bytes)
      throw Error("its values are in ", Quoted(name.data()), ", and that file is ",
                  failure ? "missing" : "too short");
    variable.other_files.emplace_back(name.data());
  }
}

// Of a virtual data set's sources, the largest compressed chunk counts.
void DescribeStorage(hid_t data_set, int depth, Variable& variable) {
  const Hdf5Id creation(H5Dget_create_plist(data_set));
  const H5D_layout_t layout = H5Pget_layout(creation);
  if (layout == H5D_VIRTUAL) return DescribeVirtualSources(data_set, creation, depth, variable);
  if (layout != H5D_CHUNKED) return DescribeRawFiles(data_set, creation, variable);
  const bool is_filtered = H5Pget_nfilters(creation) > 0;
  if (depth > 0 && !is_filtered) return;
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Pget_chunk(creation, H5S_MAX_RANK, sizes.data());
  Hdf5Did(rank >= 0);
  variable.is_filtered = is_filtered;
  variable.chunk.resize(variable.shape.size(), 1);
  for (int last = 1; last <= std::min<int64_t>(rank, std::ssize(variable.chunk)); ++last) {
    int64_t& size = variable.chunk[variable.chunk.size() - last];
    size = std::max(size, static_cast<int64_t>(sizes[rank - last]));
  }
}

}  // namespace

std::string Hdf5FileOf(hid_t object) {
  return Hdf5Name([&](char* to, size_t size) { return H5Fget_name(object, to, size); });
}

void DescribeHdf5Storage(hid_t data_set, Variable& variable) {
  try {
    DescribeStorage(data_set, 0, variable);
  } catch (const Error& failure) {
    variable.fault = failure.what();
  }
}

}  // namespace sluice
