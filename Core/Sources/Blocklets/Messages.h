// What the descriptions of all kinds of data set share, as Protocol Buffers.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Sources/Blocklets/Field.pb.h"

namespace sluice {

// For use within Decode.
inline void Require(bool holds, std::string_view what) {
  if (!holds) throw Error("it has an impossible ", what);
}

// Returns convert(message). Any Error becomes CorruptData, naming `path`.
template <class Message, class Convert>
auto Decode(std::string_view encoded, const std::string& path, const Convert& convert) {
  try {
    Message message;
    Require(message.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())),
            "description");
    return convert(message);
  } catch (const Error& failure) {
    throw CorruptData(path, failure.what());
  }
}

void WriteArray(const ArrayInfo& array, proto::Array& out);
ArrayInfo ReadArray(const proto::Array& array);

}  // namespace sluice
