// The input of a slice, a contour or a probe, as pages: a paged source, or in-memory data.
#pragma once

#include "Core/Paging/PageStream.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Sources/InMemory/InMemorySource.h"
#include "Core/Sources/InMemory/MeshSource.h"
#include "Core/Sources/PageSearch.h"

class vtkFieldData;

namespace sluice {

// For one execution. The calls that are not const are collective, and fail on all ranks.
class FieldInput {
 public:
  // `holder` keeps the pages of an in-memory mesh from one execution to the next.
  FieldInput(Job& job, vtkAlgorithm* filter, MeshHolder& holder);

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] std::vector<double> times() const { return upstream_.Times(); }

  // Makes one time step ready, in place of any before it. Of in-memory data, only the named arrays
  // are taken, or all if `names` is empty.
  void Open(std::optional<double> time, const std::vector<std::string>& names);

  // These are valid after Open.
  [[nodiscard]] Pager& pager() const { return lease_ ? lease_->pager() : *own_pager_; }
  [[nodiscard]] const PageSource& source() const { return pager().source(); }
  [[nodiscard]] const Catalog& catalog() const { return source().catalog(); }
  [[nodiscard]] uint32_t step() const { return step_; }
  [[nodiscard]] std::optional<double> time() const { return time_; }
  // All that the input has at this step.
  [[nodiscard]] const std::vector<ArrayInfo>& offered() const { return offered_; }
  // Those of the catalog's arrays that the step has: the named ones, or with no names all but masks
  // and face velocities.
  [[nodiscard]] std::vector<uint32_t> ArraysNamed(const std::vector<std::string>& names) const;
  // The page with values that agree with those of its neighbours. Inside Together.
  [[nodiscard]] PageId PageOf(uint32_t zone, uint32_t array, uint64_t page) const;
  [[nodiscard]] PageSearch Search(uint32_t zone) const;

  // Job::Together, in which any rank can read any page.
  void Together(const std::function<void()>& work);
  RangesByZone RangesOf(uint32_t array, int component);

  // Ends the reading. Gives `to` the step's field data, and the cost of all reads.
  void Finish(vtkFieldData* to);

 private:
  void OpenInMemory(const std::vector<std::string>& names);
  Catalog Choose(const std::vector<ArrayInfo>& arrays, const Conventions& own,
                 const std::vector<std::string>& names);
  void Serve() const;

  Job& job_;
  vtkAlgorithm* filter_;
  MeshHolder& holder_;
  Upstream upstream_;
  PagedHandle* paged_;
  uint32_t step_ = 0;
  std::optional<double> time_;
  std::vector<ArrayInfo> offered_;
  std::vector<FieldValue> field_data_;
  SourceCounts counted_from_;
  mutable std::map<uint32_t, const PageTransform*> transforms_;  // By array.

  std::optional<SourceCaches::TraceLease> lease_;
  std::shared_ptr<InMemorySource> pieces_;  // At most one of these two is set.
  std::shared_ptr<MeshSource> mesh_;
  std::unique_ptr<Pager> own_pager_;
};

}  // namespace sluice
