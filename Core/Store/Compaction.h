// Merges a store's tables.
#pragma once

#include <string>

#include "Core/Base/FileSystem.h"
#include "Core/Parallel/Job.h"
#include "Core/Store/Layout.h"

namespace sluice {

// Collective; the steps are dealt to the ranks in turn. Rewrites each step that has several tables
// into as few as hold it, without replaced or deleted values, in one commit. Contents do not
// change. It also removes what interrupted writers have left.
void Compact(Job& job, FileSystem& files, const StorePaths& named);

}  // namespace sluice
