#include "Core/Pipeline/ZoneFieldData.h"

#include <vtkDataSet.h>

#include <charconv>

#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {
namespace {

constexpr std::string_view kZonePrefix = "Zone#";

// Collective. Only the lowest rank that has a part of a zone supplies that zone's field data.
LeavesByZone WithoutLowerRanksZones(Communicator& ranks, LeavesByZone leaves) {
  std::vector<int> lowest(MaxOverRanks(ranks, leaves.empty() ? 0 : leaves.rbegin()->first + 1),
                          ranks.size());
  for (const auto& [zone, leaf] : leaves) lowest[zone] = ranks.rank();
  lowest = ReduceEach(ranks, std::move(lowest),
                      [](int& rank, int other) { rank = std::min(rank, other); });
  std::erase_if(leaves, [&](const auto& leaf) { return lowest[leaf.first] != ranks.rank(); });
  return leaves;
}

std::vector<FieldValue> MergeZones(std::map<uint32_t, std::vector<FieldValue>> zones,
                                   std::vector<FieldValue> of_whole) {
  std::vector<FieldValue> values;
  std::map<std::string, std::string> common;
  const auto share = [&](std::vector<FieldValue>& these) {
    for (FieldValue& value : these) {
      if (common.emplace(value.info.name, EncodeFieldData({value})).second)
        values.push_back(std::move(value));
    }
  };
  if (!zones.empty()) share(zones.extract(zones.begin()).mapped());
  share(of_whole);
  for (auto& [zone, own] : zones) {
    for (FieldValue& value : own) {
      const auto shared = common.find(value.info.name);
      if (shared != common.end() && shared->second == EncodeFieldData({value})) continue;
      value.info.name = Text(kZonePrefix, zone, "/", value.info.name);
      values.push_back(std::move(value));
    }
  }
  return values;
}

}  // namespace

std::vector<FieldValue> GatherFieldData(Job& job, vtkDataObject* whole,
                                        const LeavesByZone& leaves) {
  const LeavesByZone spoken_for = WithoutLowerRanksZones(job.ranks(), leaves);
  Bytes mine;
  job.Together([&] {
    for (const auto& [zone, leaf] : spoken_for) {
      AppendValue(mine, zone);
      AppendSequence(mine, EncodeFieldData(ReadFieldData(leaf->GetFieldData())));
    }
  });
  const std::vector<Bytes> all = Gather(job.ranks(), std::move(mine));
  std::vector<FieldValue> values;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    std::map<uint32_t, std::vector<FieldValue>> zones;
    for (const Bytes& theirs : all) {
      for (ByteReader reader(theirs); !reader.rest().empty();) {
        const auto zone = reader.Value<uint32_t>();
        zones[zone] = DecodeFieldData(AsBytes(reader.String()), "Input");
      }
    }
    values = MergeZones(std::move(zones),
                        ReadFieldData(whole != nullptr ? whole->GetFieldData() : nullptr));
  });
  return values;
}

ZoneFieldData::ZoneFieldData(std::vector<FieldValue> values) {
  for (FieldValue& value : values) {
    std::string& name = value.info.name;
    const size_t slash = name.find('/');
    uint32_t zone = 0;
    const bool is_own =
        name.starts_with(kZonePrefix) && slash != std::string::npos &&
        std::from_chars(&name[kZonePrefix.size()], &name[slash], zone).ptr == &name[slash];
    if (is_own) name.erase(0, slash + 1);
    (is_own ? own_[zone] : common_).push_back(std::move(value));
  }
}

void ZoneFieldData::WriteCommon(vtkFieldData* to) const { WriteFieldData(common_, to); }

void ZoneFieldData::WriteOwn(uint32_t zone, vtkFieldData* to) const {
  if (const auto own = own_.find(zone); own != own_.end()) WriteFieldData(own->second, to);
}

}  // namespace sluice
