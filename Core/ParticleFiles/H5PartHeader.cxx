#include "Core/ParticleFiles/H5PartHeader.h"

#include <set>

#include "Core/Base/Hash.h"
#include "Core/Base/Hdf5Id.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kMaxColumnNameBytes = 100;

// H5Part readers take a name that ends in an underscore and digits for a component.
std::string UsableStem(std::string name) {
  name = Shortened(name, kMaxColumnNameBytes);
  std::ranges::replace(name, '/', '|');
  const size_t last = name.find_last_not_of("0123456789");
  if (last != std::string::npos && name[last] == '_') name[last] = '-';
  return name;
}

// Makes HDF5's in-memory driver keep the file in `image`.
void KeepImageIn(Bytes& image, hid_t access) {
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.image_realloc = [](void*, size_t bytes, H5FD_file_image_op_t, void* kept) -> void* {
    try {
      static_cast<Bytes*>(kept)->resize(bytes);
      return static_cast<Bytes*>(kept)->data();
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  };
  callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) -> herr_t { return 0; };
  callbacks.udata_copy = [](void* kept) { return kept; };
  callbacks.udata_free = [](void*) -> herr_t { return 0; };
  callbacks.udata = &image;
  Hdf5Did(H5Pset_fapl_core(access, 8, false) >= 0 &&
          H5Pset_file_image_callbacks(access, &callbacks) >= 0);
}

// Returns the offset of its values, which are given room and not written.
haddr_t AddDataSet(hid_t group, const std::string& name, hid_t type, hsize_t count) {
  const Hdf5Id space(H5Screate_simple(1, &count, nullptr));
  const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
  Hdf5Did(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY) >= 0 &&
          H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) >= 0 &&
          H5Pset_obj_track_times(creation, false) >= 0);
  return H5Dget_offset(
      Hdf5Id(H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT)));
}

void AddTimeValue(hid_t group, double time) {
  const hsize_t one = 1;
  const Hdf5Id attribute(H5Acreate2(group, "TimeValue", H5T_IEEE_F64LE,
                                    Hdf5Id(H5Screate_simple(1, &one, nullptr)), H5P_DEFAULT,
                                    H5P_DEFAULT));
  Hdf5Did(H5Awrite(attribute, H5T_NATIVE_DOUBLE, &time) >= 0);
}

}  // namespace

std::vector<std::string> H5PartColumnNames(const ParticleArrays& arrays) {
  std::vector<std::string> columns{"x", "y", "z"};
  std::set<std::string> reserved{"x", "y", "z", "coords", "."};
  std::set<std::string> taken;
  for (const ArrayInfo& array : std::span(arrays).subspan(1)) {
    std::string stem = UsableStem(array.name);
    while (reserved.contains(Lowered(stem)) || !taken.insert(stem).second) stem += '+';
    for (int component = 0; component < array.components; ++component) {
      columns.push_back(array.components == 1 ? stem : Text(stem, "_", component));
    }
  }
  return columns;
}

Bytes H5PartHeader(const ParticleArrays& arrays, int64_t particles, int64_t index_bytes,
                   double time) {
  const std::vector<std::string> columns = H5PartColumnNames(arrays);
  // One block that is ample for all of HDF5's own records keeps them ahead of the values.
  hsize_t room = 4096;
  for (const std::string& name : columns) room += 448 + 4 * name.size();
  Bytes image;
  haddr_t header_bytes = 0;
  {
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    KeepImageIn(image, access);
    Hdf5Did(H5Pset_meta_block_size(access, (room + 7) / 8 * 8) >= 0 &&
            H5Pset_small_data_block_size(access, 0) >= 0);
    // The driver would read a file of this name, if there were one.
    const std::string unused = Text("sluice-", RandomId());
    const Hdf5Id file(H5Fcreate(unused.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    const Hdf5Id step(H5Gcreate2(file, "Step#0", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    AddTimeValue(step, time);
    auto name = columns.begin();
    haddr_t values_bytes = 0;
    for (const ArrayInfo& array : arrays) {
      for (int component = 0; component < array.components; ++component) {
        const haddr_t offset = AddDataSet(step, *name++, Hdf5TypeOf(array.type), particles);
        if (values_bytes == 0) header_bytes = offset;
        Hdf5Did(offset == header_bytes + values_bytes);
        values_bytes += particles * SizeOf(array.type);
      }
    }
    Hdf5Did(AddDataSet(file, "SluiceIndex", H5T_STD_U8LE, index_bytes) ==
            header_bytes + values_bytes);
  }
  Hdf5Did(!image.empty() && image.size() <= header_bytes);
  image.resize(header_bytes);
  return image;
}

}  // namespace sluice
