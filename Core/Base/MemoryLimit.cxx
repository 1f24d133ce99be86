// The part of Memory.h that finds how much memory this process may have.
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>

#include "Core/Base/Memory.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr int64_t kNoLimit = int64_t{1} << 62;

std::atomic<int> ranks_sharing_memory = 1;

// Empty if there is no such file. The system's files do not know their own sizes.
std::string SystemText(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

bool HasWord(std::string_view list, const std::string& word) {
  return std::ranges::count(SplitWords(list, ","), word) > 0;
}

// The least that `file` says in a group's folder and those above it, up to the mount point.
int64_t LeastLimit(const std::string& mount, std::string group, const char* file) {
  double least = kNoLimit;
  for (;; group.resize(group.rfind('/'))) {
    least = std::min(least, ParseNumber(SystemText(Text(mount, group, "/", file))).value_or(least));
    if (group.find('/') == std::string::npos) return static_cast<int64_t>(least);
  }
}

struct MemoryUse {
  int64_t limit = 0;
  int64_t filled = 0;
};

MemoryUse MeasureMemory() {
  static const int64_t node = std::min(
      PhysicalMemoryBytes(),
      ControlGroupLimitBytes(SystemText("/proc/self/cgroup"), SystemText("/proc/self/mountinfo")));
  const std::vector<std::string> status = SplitWords(SystemText("/proc/self/status"));
  const auto bytes_of = [&](const char* key) {
    const auto found = std::ranges::find(status, key);
    return status.end() - found < 2
               ? 0
               : 1024 * static_cast<int64_t>(ParseNumber(found[1]).value_or(0));
  };
  MemoryUse use{node / ranks_sharing_memory, bytes_of("RssAnon:")};
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= kNoLimit) continue;
    const int64_t unmapped =
        std::max<int64_t>(static_cast<int64_t>(limit.rlim_cur) - bytes_of(key), 0);
    use.limit = std::min(use.limit, use.filled + unmapped);
  }
  return use;
}

}  // namespace

int64_t ControlGroupLimitBytes(std::string_view groups, std::string_view mounts) {
  int64_t least = kNoLimit;
  for (const std::string& mount : SplitWords(mounts, "\n")) {
    // In a line of mountinfo, the mount's root and mount point come fourth and fifth; its type,
    // source and options come last.
    const std::vector<std::string> fields = SplitWords(mount);
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    const bool is_unified = type == "cgroup2";
    if (!is_unified && (type != "cgroup" || !HasWord(fields.back(), "memory"))) continue;
    const std::string root = fields[3] == "/" ? "" : fields[3];
    for (const std::string& line : SplitWords(groups, "\n")) {
      const size_t first = line.find(':') + 1;
      const size_t end = line.find(':', first);
      if (end == std::string::npos ||
          (is_unified ? end != first : !HasWord(line.substr(first, end - first), "memory")))
        continue;
      const std::string path = line.substr(end + 1);
      least = std::min(least,
                       LeastLimit(fields[4], path.starts_with(root) ? path.substr(root.size()) : "",
                                  is_unified ? "memory.max" : "memory.limit_in_bytes"));
    }
  }
  return least;
}

void ShareMemoryAmong(int ranks_on_node) { ranks_sharing_memory = std::max(ranks_on_node, 1); }

int64_t MemoryLimitBytes() { return MeasureMemory().limit; }

int64_t FreeMemoryBytes() {
  const MemoryUse use = MeasureMemory();
  return std::max<int64_t>(use.limit - use.filled, 0);
}

}  // namespace sluice
