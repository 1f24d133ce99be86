// A page's values as doubles, for code that is not compiled for each type.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Paging/RangeIndex.h"

namespace sluice {

// Hands out pages in the order in which they were listed.
class PageViews {
 public:
  explicit PageViews(std::span<const ByteView> pages) : rest_(pages) {}

  ByteView Take() { return std::exchange(rest_, rest_.subspan(1))[0]; }

 private:
  std::span<const ByteView> rest_;
};

// Missing values become NaN, and so do all components of a missing velocity.
std::vector<double> ToDoubles(const ArrayInfo& array, ByteView tuples,
                              const MissingValues& missing);

// The same for a page of one of the catalog's arrays. In a layered mesh, each point and each cell
// gets a tuple for every level, as PageCells numbers them.
std::vector<double> ValuesOfPage(const Catalog& catalog, const ArrayInfo& array, ByteView page);

// Leaves one value of each tuple: a component, or with kMagnitude the magnitude.
void KeepComponent(int components, int component, std::vector<double>& values);

// Integers are rounded, and NaN becomes 0 among them.
void FromDoubles(std::span<const double> values, ScalarType type, std::byte* out);

}  // namespace sluice
