#include "Core/Sources/Blocklets/Messages.h"

namespace sluice {

void WriteArray(const ArrayInfo& array, proto::Array& out) {
  out.set_name(array.name);
  out.set_on_cells(array.centering == Centering::kCells);
  out.set_type(static_cast<uint32_t>(array.type));
  out.set_components(array.components);
  out.set_vtk_type(array.vtk_type);
  out.set_roles(array.roles);
  for (const std::string& name : array.component_names) out.add_component_names(name);
  out.mutable_absent_from()->Add(array.absent_from.begin(), array.absent_from.end());
}

ArrayInfo ReadArray(const proto::Array& array) {
  Require(IsScalarType(array.type()) && array.components() >= 1 &&
              array.components() <= kMaxComponents &&
              array.component_names_size() <= static_cast<int>(array.components()) &&
              std::ranges::is_sorted(array.absent_from()),
          "array");
  return {array.name(),
          array.on_cells() ? Centering::kCells : Centering::kPoints,
          static_cast<ScalarType>(array.type()),
          static_cast<int>(array.components()),
          static_cast<int>(array.vtk_type()),
          array.roles(),
          {array.component_names().begin(), array.component_names().end()},
          {array.absent_from().begin(), array.absent_from().end()}};
}

}  // namespace sluice
