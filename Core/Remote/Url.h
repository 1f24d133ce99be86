// The addresses that users give.
#pragma once

#include <optional>
#include <string>

namespace sluice {

struct Url {
  std::string scheme;     // In lower case.
  std::string authority;  // The host, and any port.
  std::string path;       // As it was given.
  std::string query;      // With its "?". It may hold a token, so it stays out of messages.

  // Nothing if `text` has no "scheme://". A URL with a password is refused, since a saved state
  // would keep it: the Error names `property` and gives `password_advice`.
  static std::optional<Url> Parse(std::string_view text, std::string_view property,
                                  std::string_view password_advice);

  [[nodiscard]] std::string WithoutQuery() const { return scheme + "://" + authority + path; }
};

// Percent-encodes what may not stand in a path or a query, and keeps what is encoded already.
std::string EncodeUrlText(std::string_view text);

// How many seconds a server may stay silent: SLUICE_NETWORK_TIMEOUT, or else 10. Throws Error if
// the variable is not a number in range.
double NetworkTimeoutSeconds();

}  // namespace sluice
