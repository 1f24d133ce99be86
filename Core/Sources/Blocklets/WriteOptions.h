// What a user may choose when writing a .blocklets data set.
#pragma once

#include <map>
#include <string>

#include "Core/Codec/PageCodec.h"
#include "Core/Grid/Catalog.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

// The absolute errors that lossy codecs may make.
struct Tolerances {
  double usual = 0;
  std::map<std::string, double> by_array;

  // Throws Error, naming the property.
  void Check() const;

  // Masks, coordinates and heights are always exact, whatever their type.
  [[nodiscard]] double Of(const ArrayInfo& array, const Conventions& conventions) const;

  [[nodiscard]] bool AllowLoss() const;
};

struct WriteOptions {
  WriteIntent intent;
  Index3 blocklet_cells = kDefaultBlockletCells;
  Compression compression = Compression::kNone;
  Tolerances tolerances;

  // Throws Error, naming the property.
  void Check() const;
};

}  // namespace sluice
