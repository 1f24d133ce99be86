#include <charconv>

#include "Core/Caching/RedisTier.h"
#include "Core/Remote/Url.h"

namespace sluice {
namespace {

bool ParseNumber(std::string_view text, int least, int most, int& number) {
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size() && number >= least &&
         number <= most;
}

}  // namespace

RedisAddress RedisAddress::Parse(std::string_view text) {
  const auto url = Url::Parse(text, "CacheService",
                              "Set SLUICE_REDIS_PASSWORD, and if need be SLUICE_REDIS_USER.");
  RedisAddress address;
  bool is_valid = url && url->scheme == "redis" && url->query.empty();
  if (is_valid) {
    const std::string& place = url->authority;
    const size_t colon = place.find(':', place.find(']') + 1);
    address.host = place.substr(0, colon);
    std::erase_if(address.host, [](char c) { return c == '[' || c == ']'; });
    is_valid =
        (colon == std::string::npos ||
         ParseNumber(place.substr(colon + 1), 1, UINT16_MAX, address.port)) &&
        (url->path.size() < 2 || ParseNumber(url->path.substr(1), 0, INT32_MAX, address.database));
  }
  // The text is not repeated, since it may hold a password in some other form.
  if (!is_valid)
    throw Error("CacheService must be redis://host, with an optional :port and /database.");
  return address;
}

}  // namespace sluice
