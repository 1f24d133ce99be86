// Blocks of memory that the usual allocator serves badly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace sluice {

// Zeroed, and resident only once touched. Large blocks use huge pages where the system has them,
// which spares random access most of its TLB misses. Throws std::bad_alloc.
class MappedMemory {
 public:
  explicit MappedMemory(size_t bytes);

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return data_.get_deleter().bytes; }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Unmap> data_;
};

// Unset memory for short work on one thread, which keeps a few MiB of it for the next time. The
// usual allocator would give it back to the system, and pay for every page again.
struct ScratchReturn {
  int size_class = 0;
  void operator()(void* data) const;
};
using Scratch = std::unique_ptr<void, ScratchReturn>;
Scratch TakeScratch(size_t bytes);

// Asks for huge pages under memory from another allocator that is about to be filled.
void PreferHugePages(void* data, size_t bytes);

int64_t PhysicalMemoryBytes();

}  // namespace sluice
