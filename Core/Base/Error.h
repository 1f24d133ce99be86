// The one exception family for bad input and failed I/O. It is caught at the VTK boundary.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice {

// The shortest text that reads back as `value`, with a decimal point in every locale.
std::string ToText(double value);
inline std::string ToText(std::string_view text) { return std::string(text); }
std::string ToText(std::integral auto value) { return std::to_string(value); }

template <class... Parts>
std::string Text(const Parts&... parts) {
  return (std::string() + ... + ToText(parts));
}

// To four digits, for people to read.
std::string Rounded(double value);

inline std::string Quoted(std::string_view name) { return Text("\"", name, "\""); }

// The message names the file or property, the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(std::string_view first, const Parts&... rest)
      : std::runtime_error(Text(first, rest...)) {}
};

// A file whose bytes are not the ones that were written.
class CorruptData : public Error {
 public:
  CorruptData(std::string_view path, std::string_view cause)
      : Error(Quoted(path), " is damaged: ", cause, ". Restore it from a copy or write it again.") {
  }
};

// The user stopped the work, or another rank gave up. It is not reported as a failure.
class Aborted : public Error {
 public:
  Aborted() : Error("Aborted.") {}
};

// Throws Error, naming the property, unless the value is finite and not negative.
void CheckNotNegative(double value, std::string_view property);

}  // namespace sluice
