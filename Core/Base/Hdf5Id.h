// An object of the HDF5 library, which is not thread-safe.
#pragma once

#include <hdf5.h>

#include <array>

#include "Core/Base/Error.h"
#include "Core/Base/ScalarType.h"

namespace sluice {

// Unless `succeeded`, throws Error with the library's innermost reason, as a clause.
inline void Hdf5Did(bool succeeded) {
  if (succeeded) return;
  std::string reason;
  const auto note = [](unsigned depth, const H5E_error2_t* error, void* to) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(to) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &reason);
  throw Error("the HDF5 library failed", reason.empty() ? "" : ": ", reason);
}

class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) { Hdf5Did(id >= 0); }
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_;
};

inline hid_t Hdf5TypeOf(ScalarType type) {
  const std::array types{H5T_STD_I8LE,   H5T_STD_U8LE,  H5T_STD_I16LE, H5T_STD_U16LE,
                         H5T_STD_I32LE,  H5T_STD_U32LE, H5T_STD_I64LE, H5T_STD_U64LE,
                         H5T_IEEE_F32LE, H5T_IEEE_F64LE};
  return types[static_cast<int>(type) - 1];
}

}  // namespace sluice
