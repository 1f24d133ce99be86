// What a user may choose when writing a .blocklets data set.
#pragma once

#include <map>
#include <string>

#include "Core/Codec/PageCodec.h"
#include "Core/Grid/Catalog.h"

namespace sluice {

struct WriteOptions {
  bool append = false;
  Index3 blocklet_cells = kDefaultBlockletCells;
  Compression compression = Compression::kNone;
  double tolerance = 0;
  std::map<std::string, double> array_tolerances;

  // Throws Error, naming the property.
  void Check() const;
  // Masks and coordinates are always exact, whatever their type.
  [[nodiscard]] double ToleranceOf(const ArrayInfo& array) const;
  [[nodiscard]] bool HasTolerance() const;
};

}  // namespace sluice
