// What a user may choose when writing a .blocklets data set.
#pragma once

#include <map>
#include <set>
#include <string>

#include "Core/Codec/PageCodec.h"
#include "Core/Grid/Catalog.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

// The errors that lossy codecs may make. An array's *span* is the widest of its components' ranges
// in one step.
struct Tolerances {
  double usual = 0;
  std::map<std::string, double> by_array;
  double relative = 0;                      // A share of the span. With `usual`, the less counts.
  std::set<std::string> relative_arrays{};  // Those whose own tolerances are such shares.

  // Throws Error, naming the property.
  void Check() const;

  // The absolute error. Integers, masks, coordinates and heights are always exact.
  [[nodiscard]] double Of(const ArrayInfo& array, const Conventions& conventions,
                          double span) const;
  [[nodiscard]] bool NeedSpans() const { return relative > 0 || !relative_arrays.empty(); }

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
