// What a data set holds, as `sluice info` and the readers' panels show it.
#pragma once

#include "Core/Paging/PagedField.h"
#include "Core/ParticleFiles/ParticleStore.h"

namespace sluice {

struct Description {
  std::string format;
  Catalog catalog;                   // Particles have no zones.
  std::optional<int64_t> particles;  // At the last step.
  std::vector<std::string> notes;
  // Of a mesh at its first step. The catalog then has no zones.
  std::shared_ptr<const MeshIndex> mesh{};
  Bounds bounds{};                    // Of that mesh, or of those particles.
  std::vector<ArrayRanges> ranges{};  // For each of the catalog's arrays, or for none.
  std::string ranges_of{};            // Such as "all time steps".
  std::string preview{};              // What views show, if that is less than all.
};

// Both may read a step file, and throw Error if that fails.
Description DescribeField(const PagedField& field);
Description DescribeParticles(const ParticleStore& store);

std::string ToLines(const Description& description);
std::string ToJson(const Description& description);

// The text as a JSON string, with its quotes.
std::string JsonString(std::string_view text);

// `write` gives the JSON of one item.
template <class Items, class Write>
std::string JsonList(const Items& items, const Write& write) {
  std::string list;
  for (const auto& item : items) list += Text(list.empty() ? "" : ", ", write(item));
  return Text("[", list, "]");
}

}  // namespace sluice
