// What a Zarr store's JSON documents say of the arrays in its top group.
#pragma once

#include "Core/Remote/ObjectStore.h"
#include "Core/Sources/InPlace/Zarr/ZarrArray.h"

namespace sluice {

struct ZarrMetadata {
  std::map<std::string, ZarrArray> arrays;
  Variable group{kGlobalAttributes};
  uint64_t checksum = 0;  // Of the documents, and of what a server says of their editions.
};

// Consolidated metadata is used if there is any. Throws Error, naming the store, if it is no Zarr
// group or its metadata is damaged.
ZarrMetadata ReadZarrMetadata(ObjectStore& store);

}  // namespace sluice
