// What the fuzzers try. Any input may be refused with Error; all other failures are findings.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "Core/Sources/InPlace/Interpretation.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {

struct FuzzTarget {
  std::string name;
  std::function<void(ByteView)> run;
  std::function<std::vector<Bytes>()> seeds;  // Inputs that it accepts.
};

std::vector<FuzzTarget> DataSetTargets();
std::vector<FuzzTarget> ParserTargets();
FuzzTarget ArrayTarget();
std::vector<Bytes> SampleListings();
FuzzTarget BrickTarget();
FuzzTarget ZarrTarget();

const ScratchFolder& WorkFolder();

// Opens them as a user's own files, reads a page of each array, and traces the velocity.
void ReadInPlace(const std::vector<Bytes>& files, InPlaceOptions options = {});

// Throws std::out_of_range for an unknown name.
FuzzTarget FindFuzzTarget(const std::string& name);
// Returns whether the input was accepted.
bool TryInput(const FuzzTarget& target, ByteView input);

// Several files in one input, with a marker between them.
Bytes JoinParts(const std::vector<Bytes>& parts);
std::vector<Bytes> SplitParts(ByteView input);

inline Bytes ToBytes(std::string_view text) { return {AsBytes(text).begin(), AsBytes(text).end()}; }

// Mends the length and the checksum of a sealed file whose payload has changed.
void Reseal(Bytes& file);

}  // namespace sluice
