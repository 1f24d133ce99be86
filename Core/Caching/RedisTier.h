// A tier on a Redis server, which any machine can share.
#pragma once

#include "Core/Caching/Tier.h"

namespace sluice {

struct RedisAddress {
  std::string host;
  int port = 6379;
  int database = 0;

  // From "redis://host[:port][/database]". Throws Error, naming CacheService.
  static RedisAddress Parse(std::string_view url);

  bool operator==(const RedisAddress&) const = default;
};

// Logs in with SLUICE_REDIS_PASSWORD and SLUICE_REDIS_USER, if they are set. The requests of one
// call are pipelined. Throws Error in a build without hiredis.
std::unique_ptr<Tier> OpenRedisTier(const RedisAddress& address, Tier::Complain complain);

}  // namespace sluice
