// Puts pages of a stored mesh together as data sets.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Mesh/CellPage.h"
#include "Core/Mesh/MeshIndex.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {

vtkSmartPointer<vtkDataSet> NewDataSet(BlockKind kind);

// Some pages of one block. Their cells and points come in the order of the input's, and a point
// that several pages have comes once. All calls are inside Job::Together.
class MeshOutput {
 public:
  // Reads the pages' cells into `output`, which is from NewDataSet.
  MeshOutput(Job& job, PageSource& source, uint32_t step, uint32_t zone,
             std::vector<uint64_t> pages, vtkDataSet* output);

  // One of the catalog's arrays, or the coordinates.
  [[nodiscard]] vtkSmartPointer<vtkDataArray> Read(uint32_t array) const;

 private:
  static constexpr int64_t kNotShown = -1;

  // For each page, where its cells or its points go in the output.
  struct Places {
    std::vector<std::vector<int64_t>> of_page;
    int64_t count = 0;
  };
  struct Entry {
    uint64_t order;
    uint32_t page;
    uint32_t place;
  };

  void ReadEachPage(uint32_t array, const PageSource::Deliver& deliver) const;
  void InsertCells(std::span<const Entry> order, std::span<const Bytes> cells,
                   vtkDataSet* output) const;

  Job& job_;
  PageSource& source_;
  uint32_t step_;
  uint32_t zone_;
  std::vector<uint64_t> pages_;
  Places cells_;
  Places points_;
};

}  // namespace sluice
