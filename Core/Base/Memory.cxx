#include "Core/Base/Memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

namespace sluice {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

std::byte* Map(size_t bytes) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
  PreferHugePages(data, bytes);
  return static_cast<std::byte*>(data);
}

}  // namespace

MappedMemory::MappedMemory(size_t bytes)
    : data_(Map(std::max<size_t>(bytes, 1)), Unmap{std::max<size_t>(bytes, 1)}) {}

void MappedMemory::Unmap::operator()(std::byte* data) const { munmap(data, bytes); }

void PreferHugePages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePageBytes, kHugePageBytes, data, bytes) != nullptr) {
    madvise(data, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

int64_t PhysicalMemoryBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

}  // namespace sluice
