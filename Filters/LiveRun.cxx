#include "Filters/LiveRun.h"

#include <vtkInformationVector.h>

#include "Core/Grid/Times.h"

namespace sluice {

std::optional<double> LiveRun::Start(std::span<const double> times, double offset) {
  CheckNotNegative(offset, "StartOffset");
  if (const double time = SnapToStoredTime(times, first + offset); !start && time <= now)
    start = time;
  return start;
}

std::vector<Interval> LiveRun::Intervals(std::span<const double> times) const {
  std::vector<Interval> intervals = IntervalsFrom(times, reached, 1);
  std::erase_if(intervals, [&](const Interval& interval) { return interval.to > now; });
  for (Interval& interval : intervals) interval.is_last = false;
  return intervals;
}

void LiveRun::KeepOutputs(vtkInformationVector* from) {
  outputs.clear();
  for (int port = 0; port < from->GetNumberOfInformationObjects(); ++port) {
    vtkDataObject* output = vtkDataObject::GetData(from, port);
    outputs.push_back(vtkSmartPointer<vtkDataObject>::Take(output->NewInstance()));
    outputs.back()->ShallowCopy(output);
  }
}

void LiveRun::RestoreOutputs(vtkInformationVector* to) const {
  for (int port = 0; port < std::ssize(outputs); ++port)
    vtkDataObject::GetData(to, port)->ShallowCopy(outputs[port]);
}

}  // namespace sluice
