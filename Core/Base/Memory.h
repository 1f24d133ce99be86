// Blocks of memory that the usual allocator serves badly, and how much memory there is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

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

// Uninitialized memory for short work on one thread. The thread keeps a few MiB for reuse, where
// the usual allocator would return it to the system and take the page faults again.
struct ScratchReturn {
  int size_class = 0;
  void operator()(void* data) const;
};
using Scratch = std::unique_ptr<void, ScratchReturn>;
Scratch TakeScratch(size_t bytes);

// Asks for huge pages under memory from another allocator that is about to be filled.
void PreferHugePages(void* data, size_t bytes);

template <class Vector>
void ReserveHuge(Vector& values, size_t count) {
  values.reserve(count);
  PreferHugePages(values.data(), count * sizeof(typename Vector::value_type));
}

int64_t PhysicalMemoryBytes();

// The most memory that this process can use: its share of the machine's memory or of its control
// groups' limit, whichever is less. `ulimit -v` and `ulimit -d` lower that, allowing for address
// space that is mapped but unused. It can differ between ranks, and from call to call.
int64_t MemoryLimitBytes();

// How much of MemoryLimitBytes is not yet in use.
int64_t FreeMemoryBytes();

// Says how many ranks share this node's memory. Until then it is one.
void ShareMemoryAmong(int ranks_on_node);

// The least limit of a process's control groups and their ancestors, of either version, given the
// text of its /proc files "cgroup" and "mountinfo".
int64_t ControlGroupLimitBytes(std::string_view groups, std::string_view mounts);

}  // namespace sluice
