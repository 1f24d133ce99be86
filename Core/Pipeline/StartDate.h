// Turns a tracer's StartDate into a time of its input.
#pragma once

#include <span>

#include "Core/Base/TimeUnits.h"

class vtkDataObject;

namespace sluice {

class PagedHandle;

// Those of the paged source, if there is one, or else of the data's field data. Either may be null.
TimeUnits TimeUnitsOf(const PagedHandle* paged, vtkDataObject* data);

struct StartRequest {
  std::string date;  // If it is empty, the offset counts.
  double offset = 0;
  int direction = 1;
  bool may_be_outside = false;  // The data repeats, or its later steps are yet to come.
};

// The StartOffset that the request amounts to. Throws Error, naming StartDate.
double OffsetOfStart(const StartRequest& request, std::span<const double> times,
                     const TimeUnits& units);

}  // namespace sluice
