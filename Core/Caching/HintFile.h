// Keeps hints from one run to the next. Losing them costs only time, so nothing here throws Error.
#pragma once

#include <string>

#include "Core/Caching/HintGraph.h"

namespace sluice {

inline constexpr size_t kMaxSavedHints = 1 << 17;

// Where a data set's hints may be, in order of preference: in `data_folder`, unless that is empty,
// and in the user's cache folder.
std::vector<std::string> HintPaths(const std::string& data_folder, const std::string& name);

// The hints of all the files that exist and are undamaged.
std::vector<Hint> LoadHints(std::span<const std::string> paths);

// Merges `changes` into the first file that can be written. Runs that save at once take turns.
void SaveHints(std::span<const std::string> paths, const HintChanges& changes);

}  // namespace sluice
