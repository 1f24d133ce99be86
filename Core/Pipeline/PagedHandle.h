// How a paged source offers its field to the filters and writers attached to it.
#pragma once

#include <vtkObject.h>

#include <memory>

#include "Core/Caching/SourceCaches.h"
#include "Core/Pipeline/Views/ShownRegion.h"
#include "Core/Sources/RangeScan.h"

class vtkInformation;

namespace sluice {

class FieldView;

// It sits in the reader's output information under a key that filters do not pass on: behind a
// filter that changes the field, a tracer must not find the original.
class PagedHandle : public vtkObject {
 public:
  static PagedHandle* New();
  vtkTypeMacro(PagedHandle, vtkObject);

  void PublishIn(vtkInformation* output);
  static void WithdrawFrom(vtkInformation* output);
  // Null if that output is not a paged source's.
  static PagedHandle* In(vtkInformation* output);

  // Drops the cached pages if the field has changed. Null means that it could not be opened.
  void SetField(std::shared_ptr<PagedField> field);
  [[nodiscard]] const std::shared_ptr<PagedField>& field() const { return field_; }

  // Collective. See PagedField::HasChanged.
  [[nodiscard]] bool HasChanged(Job& job) const {
    return AnyRank(job.ranks(), job.ranks().rank() == 0 && field_ && field_->HasChanged());
  }

  // Call SetField first. Drops the pages in memory if the options have changed.
  void SetOptions(const CacheOptions& options);
  // In place of those two, for a field that is computed from the pages of `input`.
  void SetDerivedField(std::shared_ptr<PagedField> field, const PagedHandle& input);
  // Call SetOptions first. The pages stay cached from one execution to the next.
  [[nodiscard]] const std::shared_ptr<SourceCaches>& caches() const { return caches_; }
  [[nodiscard]] ScannedRanges& scanned_ranges() { return scanned_ranges_; }

  // What the source's own output has.
  struct Shown {
    std::shared_ptr<const FieldView> view;       // Null after a failure.
    std::shared_ptr<const FieldView> true_view;  // Null unless `view` is for views only.
    ShownRegion region;
    std::vector<std::string> arrays;  // None means all.
  };
  Shown shown;

  std::string failure;           // Why the reader cannot be used, if it cannot.
  bool shows_reduced = false;    // The reader's own output is coarser than the field.
  bool is_cheap_to_show = true;  // That output is small.

 private:
  std::shared_ptr<PagedField> field_;
  std::shared_ptr<SourceCaches> caches_;
  ScannedRanges scanned_ranges_;
};

}  // namespace sluice
