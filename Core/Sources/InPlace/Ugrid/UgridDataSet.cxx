#include "Core/Sources/InPlace/Ugrid/UgridDataSet.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/CfComponents.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"
#include "Core/Sources/InPlace/Ugrid/Directions.h"
#include "Core/Sources/InPlace/Ugrid/MeshLevels.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

// Of FESOM, FVCOM, SCHISM, ADCIRC and D-Flow FM. A name alone has both components along a
// dimension.
constexpr std::string_view kMeshVelocities =
    "u,v unod,vnod horizontalVelX,horizontalVelY hvel mesh2d_ucx,mesh2d_ucy u-vel,v-vel ua,va "
    "depthAverageVelX,depthAverageVelY dahv";
constexpr std::string_view kMeshUpward = "ww w verticalVelocity vertical_velocity mesh2d_ucz";

class UgridDataSet {
 public:
  UgridDataSet(std::span<const CfFile> files, const SharedVariables& shared,
               const MeshTopology& topology)
      : files_(files), shared_(shared), options_(files[0].options()), topology_(topology) {
    found_.format = files[0].Format();
  }

  Interpretation Interpret() && {
    ReadMesh();
    ChooseComponents();
    const std::optional<Placement> first =
        components_.empty() ? std::nullopt : Place(components_[0]);
    levels_.emplace(first.value_or(Placement{files_.data(), topology_.face_nodes.variable}),
                    shared_, topology_);
    const ModelVariables variables = ReadVariables();
    found_.arrays.push_back({{"", Centering::kPoints, ScalarType::kFloat64, 3}});
    if (!levels_->is_flat()) found_.arrays.push_back(levels_->Heights(variables, found_));
    for (const std::string& name : variables.names()) {
      const Placement& placed = variables.PlacementOf(name);
      if (!shown_.contains(name) || !variables.Has(name)) continue;
      const LazyArray& array =
          found_.arrays.emplace_back(levels_->AtLevels(variables, name, CenteringOf(placed)));
      if (HasContinuousForm(array.info)) found_.at_points[name] = MeansAtNodes(found_.mesh, array);
    }
    if (!components_.empty()) AddVelocity(variables);
    return std::move(found_);
  }

 private:
  void ReadMesh() {
    if (const std::vector<std::string>& named = options_.coordinate_variables; !named.empty()) {
      const std::vector<Coordinate> pair = FindListed(Text(named[0], ",", named[1]), shared_);
      if (pair.size() != 2 || pair[0].variable->shape.size() != 1 ||
          pair[0].variable->shape != pair[1].variable->shape)
        throw Error("CoordinateVariables: ", Quoted(named[0]), " and ", Quoted(named[1]),
                    " must each have a number for each node.");
      topology_.nodes = {pair[0], pair[1]};
      topology_.lon_lat = {};
    }
    if (!topology_.nodes[0]) {
      throw Error("Nothing says where the nodes of ", topology_.face_nodes.NameAndFile(),
                  " are. Add the file that ",
                  "does to FileName, or name their x and y in CoordinateVariables.");
    }
    const bool wants_lon_lat = options_.positions == Positions::kLonLat;
    is_of_map_ = wants_lon_lat && topology_.lon_lat[0];
    const CoordinatePair& nodes = is_of_map_ ? topology_.lon_lat : topology_.nodes;
    found_.mesh = std::make_shared<SurfaceMesh>(ReadSurfaceMesh(topology_, nodes));
    found_.Note("The mesh is from ", Quoted(topology_.face_nodes.name()), ", and x and y are ",
                Quoted(nodes[0].name()), " and ", Quoted(nodes[1].name()), ".");
    if (!options_.axis_order.empty() || !options_.projection.empty() || options_.origin != Vec3{} ||
        options_.spacing != Vec3{1, 1, 1})
      found_.Warn(
          "AxisOrder, Projection, Origin and Spacing do not apply to an unstructured mesh.");
    found_.conventions.coordinates =
        found_.mesh->is_globe ? Coordinates::kGeographic : Coordinates::kCartesian;
    if (found_.mesh->is_globe) return;
    if (wants_lon_lat)
      throw Error("Positions is LonLat, but ", nodes[0].NameAndFile(),
                  " has no longitudes beside it.");
    // A known model's lengths are metres, if they are too large to be degrees.
    const bool is_wide = std::ranges::any_of(found_.mesh->nodes, [](const Vec2& node) {
      return std::abs(node[0]) > 360 || std::abs(node[1]) > 90;
    });
    found_.conventions.meters_per_length_unit =
        nodes[0].IsIn(kLength) ? ParseUnit(nodes[0].Units()).value_or(Unit()).in_si
        : topology_.is_of_known_model && is_wide ? 1
                                                 : 0;
  }

  // The nodes or the faces are along x, any levels along y, and a vector's components along z.
  [[nodiscard]] std::optional<Placement> Place(const Coordinate& variable) const {
    const Variable& own = *variable.variable;
    if (!own.is_numeric) return std::nullopt;
    Placement placed{variable.file, &own, {.fixed = std::vector<int64_t>(own.shape.size())}};
    for (size_t at = 0; at < own.shape.size(); ++at) {
      const std::string& dimension = own.dimensions[at];
      const auto is_along = [&](Centering centering, std::string_view location) {
        return own.shape[at] == topology_.Count(centering) &&
               (dimension == topology_.Dimension(centering) || own["location"].text == location);
      };
      const Coordinate along{variable.file, variable.file->CoordinateOf(dimension)};
      const bool is_time =
          (along && RoleByAttributes(along, true) == 't') || RoleByName(dimension) == 't';
      const bool is_pair =
          own.shape[at] == 2 && at + 1 == own.shape.size() && IsAmong(own.name, kMeshVelocities);
      const int axis = is_along(Centering::kPoints, "node") || is_along(Centering::kCells, "face")
                           ? 0
                       : is_pair ? 2
                                 : 1;
      if (const auto index = FixedIndex(*variable.file, own, at)) {
        placed.map.fixed[at] = *index;
      } else if (is_time && placed.map.time < 0) {
        placed.map.time = static_cast<int>(at);
      } else if (own.shape[at] > (axis == 0 ? 0 : 1) && placed.map.space[axis] < 0) {
        placed.axes[axis] = {dimension, own.shape[at]};
        placed.map.space[axis] = static_cast<int>(at);
      } else if (own.shape[at] != 1) {
        return std::nullopt;
      }
    }
    return placed.map.space[0] >= 0 ? std::optional(placed) : std::nullopt;
  }

  [[nodiscard]] Centering CenteringOf(const Placement& placed) const {
    const bool is_on_nodes = placed.axes[0].size == topology_.Count(Centering::kPoints) &&
                             placed.axes[0].dimension != topology_.Dimension(Centering::kCells) &&
                             (*placed.variable)["location"].text != "face";
    return is_on_nodes ? Centering::kPoints : Centering::kCells;
  }

  void ChooseComponents() {
    const bool is_named = !options_.vector_components.empty();
    std::string upward(kMeshUpward);
    for (const std::string& names : SplitWords(is_named ? "" : kMeshVelocities)) {
      const std::vector<Coordinate> found = FindListed(names, shared_);
      const std::optional<Placement> placed =
          found.empty() || !options_.Wants(found[0].name()) ? std::nullopt : Place(found[0]);
      if (components_.empty() && placed && placed->axes[2].size * std::ssize(found) == 2)
        components_ = found;
    }
    if (components_.empty()) {
      const CfComponents usual =
          is_named
              ? CfComponents{{options_.vector_components.begin(),
                              options_.vector_components.begin() +
                                  std::min<int64_t>(std::ssize(options_.vector_components), 2)}}
              : FindCfComponents(files_, found_);
      for (const std::string& name : usual.horizontal) components_.push_back(shared_.Find(name));
      for (const std::string& name : usual.vertical) upward = Text(name, " ", upward);
    }
    if (is_named) {
      std::vector<std::string> names;
      for (const auto& [name, entry] : shared_.by_name) {
        if (Place(entry)) names.push_back(name);
      }
      CheckComponents(options_.vector_components, names);
      upward = options_.vector_components.size() == 3 ? options_.vector_components[2] : "";
    }
    for (const Coordinate& component : components_) {
      const std::optional<Placement> placed = Place(component);
      if (placed && placed->Points() == Place(components_[0]).value_or(Placement()).Points())
        continue;
      throw Error(component.NameAndFile(),
                  " is not on the nodes or the faces of the mesh, with the other ",
                  "component. Set VectorComponents to two that are.");
    }
    for (const std::string& name : SplitWords(components_.empty() ? "" : upward)) {
      const Coordinate third = shared_.Find(name);
      if (!upward_ && third && options_.Wants(name) &&
          Place(third).value_or(Placement()).axes[1].size > 1)
        upward_ = third;
    }
  }

  ModelVariables ReadVariables() {
    std::set<std::string> needed = levels_->Needs();
    for (const Coordinate& component : components_) needed.insert(component.name());
    if (upward_) needed.insert(upward_.name());
    std::set<std::string> left_out;
    const auto place = [&](const Coordinate& variable) {
      const std::string& name = variable.name();
      const std::optional<Placement> placed = Place(variable);
      const bool is_of_mesh = variable.Attribute("cf_role").ends_with("connectivity") ||
                              name == topology_.face_nodes.name() ||
                              name == topology_.nodes[0].name() ||
                              name == topology_.nodes[1].name() || name == kVelocityName;
      if (!placed || (is_of_mesh && !needed.contains(name))) return std::optional<Placement>();
      if (options_.Wants(name))
        (placed->axes[2].size == 1 && levels_->Takes(placed->axes[1].size) ? shown_ : left_out)
            .insert(name);
      return shown_.contains(name) || needed.contains(name) ? placed : std::nullopt;
    };
    const bool has_units =
        !components_.empty() && (components_[0].IsIn(kSpeed) || topology_.is_of_known_model);
    ModelVariables variables(files_, place, {}, has_units, found_);
    if (!components_.empty())
      CheckSamePlaces(files_, components_[0], topology_.nodes,
                      [&](const Coordinate& part) { return Place(part); });
    if (!left_out.empty())
      found_.Note("Left out, for their other dimensions: ",
                  QuotedList({left_out.begin(), left_out.end()}), ".");
    return variables;
  }

  LazyArray InMetersPerSecond(const ModelVariables& variables, const Coordinate& component,
                              int part) {
    const Unit unit = component.file->UnitOf(*component.variable, component.Units(), {kSpeed});
    const bool has_lengths = found_.mesh->is_globe || found_.conventions.meters_per_length_unit > 0;
    if ((unit.dimension == kSpeed || topology_.is_of_known_model) != has_lengths) {
      const Coordinate& lacking = has_lengths ? component : topology_.nodes[0];
      found_.Refuse(lacking.NameAndFile(), " has no units. Set Units, as in [",
                    Quoted(lacking.name()),
                    has_lengths ? R"(, "m/s"].)" : R"(, "m"] or "degrees_east".)");
    }
    const Placement& placed = variables.PlacementOf(component.name());
    const bool is_downward =
        component == upward_ && Lowered(component.Attribute("positive")) == "down";
    return ScaledArray(levels_->AtLevels(variables, component.name(), CenteringOf(placed), part),
                       is_downward ? -unit.in_si : unit.in_si);
  }

  // Only a flat mesh keeps a velocity on its faces.
  void AddVelocity(const ModelVariables& variables) {
    const std::shared_ptr<const SurfaceMesh>& mesh = found_.mesh;
    const bool has_upward =
        upward_ && levels_->Takes(variables.PlacementOf(upward_.name()).axes[1].size);
    const std::vector both{
        InMetersPerSecond(variables, components_[0], 0),
        InMetersPerSecond(variables, components_.back(), components_.size() == 1 ? 1 : 0)};
    const int levels = both[0].info.components;
    const ArrayInfo info{kVelocityName, both[0].info.centering, WidestOf(both), 3 * levels, 0,
                         kActiveVectors};
    const LazyArray given = Derive(info, both, [levels](const double* in, double* out) {
      for (int at = 0; at < levels; ++at, out += 3) {
        const bool is_dry = std::isnan(in[at] + in[levels + at]);
        std::ranges::copy(is_dry ? Vec3{kNaN, kNaN, kNaN} : Vec3{in[at], in[levels + at], 0}, out);
      }
    });
    const FirstDirection direction =
        is_of_map_ && options_.component_directions != ComponentDirections::kEastNorth
            ? DirectionOfMap(mesh, topology_.nodes)
            : DirectionOfRotatedModel(*mesh, components_[0], shared_, found_);
    const bool is_on_faces = info.centering == Centering::kCells;
    LazyArray at_nodes =
        is_on_faces ? MeansAtNodes(mesh, given, direction) : TurnedEast(mesh, given, direction);
    if (has_upward) {
      LazyArray rising = InMetersPerSecond(variables, upward_, 0);
      if (rising.info.centering == Centering::kCells) rising = MeansAtNodes(mesh, rising);
      at_nodes = Derive(at_nodes.info, {at_nodes, rising}, [levels](const double* in, double* out) {
        std::copy_n(in, 3 * levels, out);
        for (int at = 0; at < levels; ++at)
          out[3 * at + 2] += std::isnan(in[3 * levels + at]) ? 0 : in[3 * levels + at];
      });
    }
    if (!found_.refusal.empty()) return;
    if (is_on_faces && levels == 1) found_.at_points[kVelocityName] = at_nodes;
    found_.arrays.push_back(is_on_faces && levels == 1 ? TurnedEast(mesh, given, direction)
                                                       : at_nodes);
    std::vector<std::string> names;
    for (const Coordinate& component : components_) names.push_back(component.name());
    if (has_upward) names.push_back(upward_.name());
    found_.Note("Velocity is made of ", QuotedList(names),
                is_on_faces && levels > 1 ? ", as means at the nodes." : ".");
    if (!has_upward && levels > 1)
      found_.Note("It has no vertical velocity, so particles keep their depth.");
  }

  std::span<const CfFile> files_;
  const SharedVariables& shared_;
  const InPlaceOptions& options_;
  MeshTopology topology_;
  Interpretation found_;
  bool is_of_map_ = false;  // It is shown on the globe, and its components are along a map's axes.
  std::vector<Coordinate> components_;
  Coordinate upward_;
  std::optional<MeshLevels> levels_;
  std::set<std::string> shown_;
};

}  // namespace

std::optional<Interpretation> InterpretUgrid(std::span<const CfFile> files,
                                             const SharedVariables& shared) {
  const std::optional<MeshTopology> topology = FindMeshTopology(shared);
  if (!topology) return std::nullopt;
  return UgridDataSet(files, shared, *topology).Interpret();
}

}  // namespace sluice
