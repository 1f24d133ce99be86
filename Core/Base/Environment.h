// This process's machine and environment variables.
#pragma once

#include <string>

namespace sluice {

std::string HostName();

// Empty if it is not set.
std::string EnvironmentVariable(const std::string& name);

// Replaces $NAME, ${NAME} and a leading ~, and $$ with $. No shell is involved. Throws Error for a
// variable that is unset or empty, which would turn "$TMPDIR/cache" into "/cache".
std::string ExpandVariables(std::string_view path);

}  // namespace sluice
