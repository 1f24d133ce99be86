#include "Core/Pipeline/PagedHandle.h"

#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkObjectFactory.h>

namespace sluice {
namespace {

vtkInformationObjectBaseKey* HandleKey() {
  // VTK's key manager owns it.
  static auto* const key = new vtkInformationObjectBaseKey("PAGED_SOURCE", "sluice::PagedHandle");
  return key;
}

}  // namespace

vtkStandardNewMacro(PagedHandle);

void PagedHandle::PublishIn(vtkInformation* output) { output->Set(HandleKey(), this); }

void PagedHandle::WithdrawFrom(vtkInformation* output) { output->Remove(HandleKey()); }

PagedHandle* PagedHandle::In(vtkInformation* output) {
  return SafeDownCast(output->Get(HandleKey()));
}

void PagedHandle::SetField(std::shared_ptr<PagedField> field) {
  if (field == field_) return;
  caches_.reset();
  scanned_ranges_.Clear();
  field_ = std::move(field);
}

void PagedHandle::SetDerivedField(std::shared_ptr<PagedField> field, const PagedHandle& input) {
  SetField(std::move(field));
  caches_ = std::make_shared<SourceCaches>(field_, input.caches_);
}

void PagedHandle::SetOptions(const CacheOptions& options) {
  if (caches_ && caches_->options() == options) return;
  caches_.reset();
  caches_ = std::make_shared<SourceCaches>(field_, options);
}

}  // namespace sluice
