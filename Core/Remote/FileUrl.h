// A FileName that is a URL. ParaView saves a FileName in states and traces, so secrets in the query
// must come from environment variables.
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
// Throws Error, naming FileName but quoting no query, for a query whose value is written out or
// whose variable is not set. A lone $URL that holds no URL is taken as a path.
std::optional<Url> ParseFileUrl(std::string_view file_name);

}  // namespace sluice
