// The data sets within an input, for filters that add arrays to them.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <string_view>

#include "Core/Grid/Catalog.h"

namespace sluice {

// A shallow copy of each leaf, so that adding an array to it leaves `data` unchanged. Throws Error,
// naming the property, unless `data` is made of data sets.
vtkSmartPointer<vtkDataObject> CopyOfLeaves(vtkDataObject* data, std::string_view property);

// The position of each point, or the mean of each cell's points. `heights`, if given, replaces the
// points' z. Thread-safe, once it is made.
class LeafPlaces {
 public:
  LeafPlaces(vtkDataSet* leaf, Centering centering, vtkDataArray* heights = nullptr);

  [[nodiscard]] int64_t size() const;
  [[nodiscard]] std::vector<Vec3> Run(int64_t first, int64_t count) const;

 private:
  [[nodiscard]] Vec3 PointAt(vtkIdType point) const;

  vtkDataSet* leaf_;
  Centering centering_;
  vtkDataArray* heights_;
};

}  // namespace sluice
