#include "Core/Remote/HttpClient.h"

namespace sluice {

std::unique_ptr<HttpClient> NewHttpClient(double /*timeout_seconds*/) {
  throw Error("FileName is a URL, and this Sluice was built without libcurl.");
}

}  // namespace sluice
