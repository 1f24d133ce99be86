#include "Core/Base/Memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <vector>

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

struct ScratchPool {
  static constexpr size_t kMostBytes = size_t{16} << 20;

  std::array<std::vector<std::unique_ptr<std::byte[]>>, 64> by_class;
  size_t bytes = 0;
};
thread_local ScratchPool scratch_pool;

}  // namespace

Scratch TakeScratch(size_t bytes) {
  const int size_class = static_cast<int>(std::bit_width(std::max<size_t>(bytes, 64) - 1));
  auto& spare = scratch_pool.by_class[size_class];
  if (spare.empty()) return {new std::byte[size_t{1} << size_class], {size_class}};
  Scratch taken(spare.back().release(), {size_class});
  spare.pop_back();
  scratch_pool.bytes -= size_t{1} << size_class;
  return taken;
}

void ScratchReturn::operator()(void* data) const {
  std::unique_ptr<std::byte[]> block(static_cast<std::byte*>(data));
  if (scratch_pool.bytes + (size_t{1} << size_class) > ScratchPool::kMostBytes) return;
  scratch_pool.by_class[size_class].push_back(std::move(block));
  scratch_pool.bytes += size_t{1} << size_class;
}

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
