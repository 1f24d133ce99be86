#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {

std::unique_ptr<ArrayFile> OpenNetcdf(const std::string& path) {
  throw Error("Cannot open ", Quoted(path), ": this Sluice was built without netCDF-C.");
}

}  // namespace sluice
