#include "Core/Base/Environment.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "Core/Base/Error.h"

namespace sluice {
namespace {

constexpr std::string_view kNameCharacters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

std::string Required(std::string_view name) {
  std::string value = EnvironmentVariable(std::string(name));
  if (value.empty()) throw Error("The variable ", name, " is not set.");
  return value;
}

}  // namespace

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string EnvironmentVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::string ExpandVariables(std::string_view path) {
  std::string expanded;
  if (path == "~" || path.starts_with("~/")) {
    expanded = Required("HOME");
    path.remove_prefix(1);
  }
  for (size_t dollar = 0; (dollar = path.find('$')) != std::string_view::npos;) {
    expanded += path.substr(0, dollar);
    path.remove_prefix(dollar + 1);
    const size_t plain = std::min(path.find_first_not_of(kNameCharacters), path.size());
    const size_t close = path.starts_with('{') ? path.find('}') : std::string_view::npos;
    if (close != std::string_view::npos) {
      expanded += Required(path.substr(1, close - 1));
      path.remove_prefix(close + 1);
    } else if (plain > 0) {
      expanded += Required(path.substr(0, plain));
      path.remove_prefix(plain);
    } else {
      expanded += '$';
      path.remove_prefix(path.starts_with('$') ? 1 : 0);
    }
  }
  return expanded += path;
}

}  // namespace sluice
