// The five ways of writing that Fan et al. (2021) compare. Each is collective over all ranks, ends
// with its files synced, and throws Error on the rank that fails.
#pragma once

#include <string>

#include "Core/Base/Bytes.h"

namespace sluice {

struct WriteLoad {
  int rank = 0;
  std::vector<int64_t> bytes_by_rank;
  Bytes mine;
  int files = 1;
  std::string prefix;  // Of every file's path, which goes on with a number.
};

void WriteFilePerProcess(const WriteLoad& load);
void WriteCollective(const WriteLoad& load);
void WriteGroupCollective(const WriteLoad& load);

// Each file gets an equal share of the ranks, or with `is_balanced` of the bytes. Returns the
// largest file's bytes.
int64_t WriteAggregated(const WriteLoad& load, bool is_balanced);

}  // namespace sluice
