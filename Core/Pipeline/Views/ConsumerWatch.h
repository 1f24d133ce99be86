// Knows which algorithms are connected to a reader's output.
#pragma once

#include <vtkAlgorithm.h>
#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkWeakPointer.h>

#include <vector>

namespace sluice {

// VTK lists an output's consumers under vtkExecutive::CONSUMERS(), but leaves the deleted ones in
// that list, so it is not safe to read later. It also announces only a list's first entry. This
// class therefore takes each entry out of the list as it arrives, and keeps a weak pointer.
class ConsumerWatch {
 public:
  ConsumerWatch();
  ConsumerWatch(const ConsumerWatch&) = delete;
  ConsumerWatch& operator=(const ConsumerWatch&) = delete;
  ~ConsumerWatch();

  // No consumer of `output` may have been deleted yet. It also watches the outputs of the hidden
  // filters that ParaView adds there, including the one that picks the arrays for its writers.
  void Watch(vtkInformation* output);

  struct Connection {
    vtkAlgorithm* consumer = nullptr;
    int port = 0;
  };
  // The inputs that are now connected to the first output of `producer`; none unless it is
  // watched.
  [[nodiscard]] std::vector<Connection> ConnectionsTo(vtkAlgorithm* producer) const;

 private:
  void TakeConsumers(vtkInformation* output);

  vtkNew<vtkCallbackCommand> callback_;
  std::vector<vtkWeakPointer<vtkInformation>> outputs_;
  std::vector<vtkWeakPointer<vtkAlgorithm>> consumers_;
};

inline bool IsPostFilter(vtkAlgorithm* filter) { return filter->IsA("vtkPVPostFilter") != 0; }

// ParaView puts a post filter after every output, and vtkCompleteArrays before some writers.
inline bool IsUnseenFilter(vtkAlgorithm* filter) {
  return IsPostFilter(filter) || filter->IsA("vtkCompleteArrays") != 0;
}

}  // namespace sluice
