// Where a data set is: in the file system, or on a web server.
#pragma once

#include "Core/Base/FileSystem.h"

namespace sluice {

struct Origin {
  std::shared_ptr<FileSystem> files;
  std::string path;  // Within `files`, and fit for messages.
};

// A URL's files are read-only, and each is asked for with the URL's query. Nothing is read yet.
// Throws Error, naming FileName.
Origin FindOrigin(const std::string& path_or_url);

}  // namespace sluice
