// What a paged reader itself shows of its field.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Paging/PagedField.h"
#include "Core/Parallel/Job.h"

namespace sluice {

class FieldView {
 public:
  virtual ~FieldView() = default;

  // The field itself within a region, as the same kind of output.
  [[nodiscard]] virtual std::unique_ptr<FieldView> AtFinest(const int* region) const = 0;

  // Whether any of it is coarser than the field.
  [[nodiscard]] virtual bool IsReduced() const = 0;
  [[nodiscard]] virtual int64_t PointCount() const = 0;

  // Nothing if the output is composite.
  [[nodiscard]] virtual std::optional<Grid> OnlyGrid() const = 0;

  // An empty output of the kind that Read fills.
  [[nodiscard]] virtual vtkSmartPointer<vtkDataObject> NewOutput() const = 0;

  // The part that is wanted: within an extent of the only grid, or else a share.
  struct Part {
    Box extent;
    int piece = 0;
    int pieces = 1;
  };

  // Inside Job::Together. `pages` is the field, or a layer in front of it.
  virtual void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
                    vtkDataObject* output) const = 0;
};

// For each zone, the points in a VTK extent, which is unset if inverted throughout. Throws Error,
// naming Region, unless there are some.
std::vector<Box> PointsInRegion(const Catalog& catalog, const int* region);

// A single layer of points has a layer of cells too: those above it, or at the top those below.
Box SamplesToShow(const Grid& grid, Centering centering, const Box& points);

double BytesToShow(const Grid& grid, const ArrayInfo& array, const Box& points);

// Throws Error if that much cannot be in memory.
void CheckFitsInMemory(const PagedField& field, double bytes);

}  // namespace sluice
