// What reading pages has cost, and where they came from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace sluice {

// Totals since the source was made. Seconds count the time during which at least one thread was
// reading or writing.
struct SourceCounts {
  int64_t origin_reads = 0;
  int64_t origin_bytes = 0;
  int64_t origin_pages = 0;
  int64_t ssd_hits = 0;
  int64_t disk_hits = 0;
  int64_t peer_hits = 0;
  int64_t service_hits = 0;
  int64_t tier_writes = 0;
  double origin_seconds = 0;
  double tier_read_seconds = 0;
  double tier_write_seconds = 0;

  template <class T>
  struct Field {
    const char* name;  // As users see it.
    T SourceCounts::*member;
  };
  static constexpr std::array<Field<int64_t>, 8> Counts() {
    return {{{"OriginReads", &SourceCounts::origin_reads},
             {"OriginBytes", &SourceCounts::origin_bytes},
             {"OriginPages", &SourceCounts::origin_pages},
             {"SSDHits", &SourceCounts::ssd_hits},
             {"DiskHits", &SourceCounts::disk_hits},
             {"PeerHits", &SourceCounts::peer_hits},
             {"ServiceHits", &SourceCounts::service_hits},
             {"TierWrites", &SourceCounts::tier_writes}}};
  }
  static constexpr std::array<Field<double>, 3> Times() {
    return {{{"OriginSeconds", &SourceCounts::origin_seconds},
             {"TierReadSeconds", &SourceCounts::tier_read_seconds},
             {"TierWriteSeconds", &SourceCounts::tier_write_seconds}}};
  }

  SourceCounts operator-(const SourceCounts& earlier) const {
    SourceCounts since = *this;
    for (const auto& field : Counts()) since.*field.member -= earlier.*field.member;
    for (const auto& field : Times()) since.*field.member -= earlier.*field.member;
    return since;
  }

  // Counts add up, and times are the longest rank's.
  void AddRank(const SourceCounts& rank) {
    for (const auto& field : Counts()) this->*field.member += rank.*field.member;
    for (const auto& field : Times()) {
      this->*field.member = std::max(this->*field.member, rank.*field.member);
    }
  }
};

}  // namespace sluice
