// What a paged source itself shows of its field.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Paging/PagedField.h"
#include "Core/Pipeline/Views/ShownRegion.h"

namespace sluice {

class FieldView {
 public:
  virtual ~FieldView() = default;

  // The field itself within a region.
  [[nodiscard]] virtual std::unique_ptr<FieldView> AtFinest(const ShownRegion& region) const = 0;

  // Whether any of it is coarser than the field.
  [[nodiscard]] virtual bool IsReduced() const = 0;
  [[nodiscard]] virtual int64_t PointCount() const = 0;
  // Of a view that is reduced, as words to follow "Views show".
  [[nodiscard]] virtual std::string DescribePreview() const {
    return Text("a preview of ", PointCount(), " points");
  }

  // Nothing if the output is composite.
  [[nodiscard]] virtual std::optional<Grid> OnlyGrid() const = 0;

  // An empty output of the kind that Read fills.
  [[nodiscard]] virtual vtkSmartPointer<vtkDataObject> NewOutput() const = 0;

  // The part that is wanted: within an extent of the only grid, or else a share.
  struct Part {
    Box extent;
    int piece = 0;
    int pieces = 1;
    std::vector<std::string> arrays{};  // None means all.
  };

  // Inside Job::Together. `pages` is the field, or a layer in front of it.
  virtual void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
                    vtkDataObject* output) const = 0;
};

// The step's arrays that a part has. Those that say where there is data are always among them.
std::vector<uint32_t> ArraysToShow(const PagedField& field, uint32_t step,
                                   const FieldView::Part& part);

// For a layered zone: puts each point of `output`, which has that grid and the heights, where
// tracers take it to be. A point with no height is at zero.
void LiftPoints(const Grid& grid, const Conventions& conventions, vtkDataSet* output);
// The grid that a box of a zone's points is shown as. A layered one is curvilinear.
Grid ShownGrid(const Catalog& catalog, uint32_t zone, const Grid& grid, const Box& points);
bool IsLayered(const Catalog& catalog, uint32_t zone);

// Deals zones out whole, in runs of about as many points.
class ZoneDealer {
 public:
  ZoneDealer(int64_t points, int pieces) : total_(static_cast<double>(points)), pieces_(pieces) {}

  // Returns the piece of the next zone.
  int Deal(int64_t points) {
    const auto count = static_cast<double>(points);
    dealt_ += count;
    return std::min(static_cast<int>((dealt_ - count / 2) / total_ * pieces_), pieces_ - 1);
  }

 private:
  double total_;
  int pieces_;
  double dealt_ = 0;
};

// A single layer of points has a layer of cells too: those above it, or at the top those below.
Box SamplesToShow(const Grid& grid, Centering centering, const Box& points);

double BytesToShow(const Grid& grid, const ArrayInfo& array, const Box& points);

// Throws Error if that much cannot be in memory.
void CheckFitsInMemory(const PagedField& field, double bytes);

}  // namespace sluice
