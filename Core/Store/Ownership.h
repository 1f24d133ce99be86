// Which of the files in a store's folder a writer may replace or remove.
#pragma once

#include "Core/Store/Layout.h"

namespace sluice {

// Throws Error, saying how to get the data back, if the folder holds a finished commit of some
// other manifest. That is what is left when a manifest is renamed or deleted without its folder.
void CheckFolderIsOwn(FileSystem& files, const StorePaths& paths);

// Where the store's draft is, or would be written. It is never the path of a user's file.
std::string DraftPath(FileSystem& files, const StorePaths& paths);

}  // namespace sluice
