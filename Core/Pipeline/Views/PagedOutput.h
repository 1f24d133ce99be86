// The output of a paged source: a view for ParaView to draw, the true data for its filters, and a
// handle for Sluice's own.
#pragma once

#include <vtkNew.h>

#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/Views/FieldView.h"
#include "Core/Pipeline/Views/TrueDataRoute.h"

namespace sluice {

// The source owns it, and forwards its requests to it.
class PagedOutput {
 public:
  // `reopen` is collective. It opens the source again, after its files have changed.
  PagedOutput(vtkAlgorithm* source, std::function<void(Job&)> reopen);

  [[nodiscard]] TrueDataRoute& route() { return route_; }
  [[nodiscard]] PagedHandle& handle() const { return *handle_; }
  [[nodiscard]] bool is_open() const { return handle_->shown.view != nullptr; }

  // These three do the work of RequestDataObject, RequestInformation and RequestData. The last
  // reports any failure, and returns false.
  void MakeDataObject(vtkInformation* output) const;
  void Advertise(vtkInformation* output) const;
  bool Read(vtkInformation* output) { return Read(source_, output); }

  // The cost of opening, which belongs to the next output.
  SourceCounts unreported;

 private:
  bool Read(vtkAlgorithm* algorithm, vtkInformation* output);
  void Reopen(Job& job);

  vtkAlgorithm* source_;
  std::function<void(Job&)> reopen_;
  vtkNew<PagedHandle> handle_;
  TrueDataRoute route_;
};

}  // namespace sluice
