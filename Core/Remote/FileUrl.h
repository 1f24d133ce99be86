// A FileName that is a URL. States and traces keep a FileName, so its secrets lie elsewhere.
#pragma once

#include "Core/Remote/Url.h"

namespace sluice {

// Nothing if `file_name` is a path. The query is taken from environment variables, in one of these
// forms, where $NAME may also be written ${NAME}:
//
//     https://host/run.blocklets?$QUERY
//     https://host/run.blocklets?user=$USER&key=$KEY
//     $URL
//
// Throws Error, naming FileName but quoting no query, for a value that is written out or a variable
// that is not set.
std::optional<Url> ParseFileUrl(std::string_view file_name);

}  // namespace sluice
