// A log of when this process has reported failures. Many of VTK's algorithms show an error, or only
// a warning, and then succeed with arrays that they never filled. Their outputs keep no trace of
// it.
#pragma once

#include <vtkType.h>

#include <limits>
#include <optional>
#include <string>

namespace sluice {

// Moments are VTK's modification times. A failure is any error in VTK's output window, or a warning
// that a file could not be read. The log starts when the library is loaded.

// Returns the present moment. If the application has replaced VTK's output window, the log starts
// to watch the new one.
vtkMTimeType WatchForFailures();

// Thread-safe. The text of the first failure after that moment.
std::optional<std::string> FirstFailureSince(vtkMTimeType moment);

// Thread-safe. Whether code other than Sluice's failed between the two moments, or the log cannot
// tell.
bool MayHaveFailed(vtkMTimeType from, vtkMTimeType to = std::numeric_limits<vtkMTimeType>::max());

}  // namespace sluice
