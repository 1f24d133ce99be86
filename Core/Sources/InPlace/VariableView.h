// A variable of any dimensions, in any order, seen as an array on a grid.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"
#include "Core/Sources/InPlace/SourceFiles.h"

namespace sluice {

// The files must outlive it, and all that is made from it.
struct OpenedFile {
  SourceFiles* files = nullptr;
  uint32_t number = 0;
  OpenArrayFile open = nullptr;

  [[nodiscard]] const std::string& path() const { return files->path(number); }
  [[nodiscard]] std::shared_ptr<const ArrayFile> Get() const { return files->Arrays(number, open); }
};

// Which of a variable's dimensions is which; -1 for none. It is constant along an axis that it
// lacks.
struct AxisMap {
  std::array<int, 3> space{-1, -1, -1};
  int time = -1;
  int components = -1;
  std::vector<int64_t> fixed;  // The index along each other dimension; empty for zeros.
};

// Throws Error if it is a link or a virtual data set whose values are gone.
void CheckReadable(const OpenedFile& file, const Variable& variable);

// Its steps are the indices along its time. It is read in whole chunks, which are cached.
LazyArray ViewOfVariable(const OpenedFile& file, Variable variable, AxisMap map,
                         Centering centering);

// Throws Error past kMaxPointsPerAxis values.
std::vector<double> ReadSmallVariable(const OpenedFile& file, const Variable& variable);

// All the characters of a text variable. Empty if it is not text, or is larger than 64 MiB.
std::string ReadLetters(const OpenedFile& file, const Variable& variable);

}  // namespace sluice
