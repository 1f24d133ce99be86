// Merges a store's tables.
#pragma once

#include <string>

#include "Core/Base/FileSystem.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Collective; the ranks take turns at steps. Rewrites each step that has several tables into as
// few as hold it, without replaced or deleted values, in one commit. Contents do not change.
void Compact(Job& job, FileSystem& files, const std::string& path);

}  // namespace sluice
