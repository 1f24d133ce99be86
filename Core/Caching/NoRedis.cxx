#include "Core/Caching/RedisTier.h"

namespace sluice {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other build keeps it.
std::unique_ptr<Tier> OpenRedisTier(const RedisAddress& /*address*/, Tier::Complain /*complain*/) {
  throw Error("This Sluice was built without hiredis.");
}

}  // namespace sluice
