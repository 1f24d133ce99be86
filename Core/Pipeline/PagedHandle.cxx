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

PagedHandle* PagedHandle::In(vtkInformation* output) {
  return SafeDownCast(output->Get(HandleKey()));
}

void PagedHandle::SetField(std::shared_ptr<PagedField> field) {
  if (field != field_) pager_.reset();
  field_ = std::move(field);
}

void PagedHandle::SetBudget(int64_t bytes) {
  if (bytes != budget_bytes_) pager_.reset();
  budget_bytes_ = bytes;
  field_->TakeShareOfBudget(bytes);
}

Pager& PagedHandle::pager() {
  if (!pager_) pager_ = std::make_unique<Pager>(field_, budget_bytes_);
  return *pager_;
}

}  // namespace sluice
