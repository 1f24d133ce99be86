// Cuts some pages of a field, and joins the pieces into one surface.
#pragma once

#include "FieldFilters/FieldInput.h"
#include "FieldFilters/PageCut.h"

class vtkPolyData;

namespace sluice {

// Keys that say where to cut. Their `array` is ignored.
using PageKeys = std::vector<Key>;

struct CutRule {
  // The page that the scalars come from, if they do not come from the points' places.
  std::function<PageId(const Key& page)> source;
  std::function<std::vector<double>(const PageCells&, ByteView source)> scalars;
  std::vector<double> levels;  // If empty, the cells of a flat field are output uncut.
};

// Collective, with the same pages on all ranks. Each rank outputs a run of them. The arrays are
// read only for the pages that are cut. One that a zone lacks is NaN there.
void CutPages(FieldInput& input, PageKeys pages, const CutRule& rule,
              std::span<const uint32_t> arrays, vtkPolyData* output);

}  // namespace sluice
