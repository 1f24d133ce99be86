#include "Core/Sources/InPlace/Models/Arrangement.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/CfComponents.h"

namespace sluice {
namespace {

// A model's staggered components are preferred to any that it has also written at the centres.
CfComponents ChooseComponents(std::span<const CfFile> files, const SharedVariables& shared,
                              const Model& model) {
  const InPlaceOptions& options = files[0].options();
  for (const std::string& pair :
       SplitWords(options.vector_components.empty() ? model.velocities : "")) {
    const std::vector<Coordinate> both = FindListed(pair, shared);
    if (both.empty() || !options.Wants(both[0].name()) || !options.Wants(both[1].name())) continue;
    CfComponents found{{both[0].name(), both[1].name()}};
    for (const std::string& name : SplitWords(Text(model.omega, " ", model.upward))) {
      if (shared.Find(name) && options.Wants(name)) found.vertical.push_back(name);
    }
    return found;
  }
  Interpretation unused;
  return FindCfComponents(files, unused);
}

std::string AsPair(const std::string& names) {
  const std::vector<std::string> words = SplitWords(names);
  return words.size() < 2 ? "" : Text(words[0], ",", words[1], " ");
}

class ArrangementFinder {
 public:
  explicit ArrangementFinder(Arrangement& found)
      : found_(found), model_(found.model), u_(found.components[0]), v_(found.components[1]) {}

  bool IsStaggered() {
    const auto differs = [&](int axis) {
      return u_.placed.axes[axis].dimension != v_.placed.axes[axis].dimension;
    };
    const bool is_plain = model_.name.empty() && !differs(0) && !differs(1);
    if (is_plain && u_.placed.file == v_.placed.file &&
        (*u_.placed.variable)["coordinates"].text == (*v_.placed.variable)["coordinates"].text)
      return false;
    u_plane_ = PlaneOfVariable(u_.placed, model_.u_points, found_.shared, found_.axes);
    v_plane_ = PlaneOfVariable(v_.placed, model_.v_points, found_.shared, found_.axes);
    FindCentresAndCorners();
    if (!differs(0) && !differs(1) && corners_ && corners_->Points()[0] == u_.placed.axes[0].size &&
        corners_->Points()[1] == u_.placed.axes[1].size && model_.first_face == 1 &&
        (model_.is_b_grid ||
         IsAmong(u_.placed.variable->name + "," + v_.placed.variable->name, model_.velocities)))
      return !model_.is_b_grid || !u_plane_ || OffsetWithin(*corners_, *u_plane_) == Vec2{};
    if (model_.is_b_grid) return false;
    if (const auto offset =
            u_plane_ && v_plane_ ? OffsetWithin(*u_plane_, *v_plane_) : std::nullopt)
      return std::ranges::none_of(*offset, [](double cells) { return cells == std::floor(cells); });
    return differs(0) && differs(1) &&
           found_.axes.ShiftOf(u_.placed.axes[0], v_.placed.axes[0], true, model_.first_face) &&
           (!model_.name.empty() || !u_plane_ || !v_plane_);
  }

  void Place() {
    Placement& centres = found_.centres.placed;
    centres.axes = {v_.placed.axes[0], u_.placed.axes[1], u_.placed.axes[2]};
    if (const auto& plane = found_.centre_plane)
      std::copy_n(plane->site.placed.axes.begin(), 2, centres.axes.begin());
    if (!found_.centre_plane && !corners_ && !u_plane_)
      found_.centre_plane = PlaneOfIdealRun(centres, {u_.placed.file, u_.placed.variable});
    Declare(u_, {true, model_.is_b_grid});
    Declare(v_, {model_.is_b_grid, true});
    if (corners_) Declare(corners_->site, {true, true});
    if (u_plane_) u_plane_->site.shift = u_.shift;
    const std::optional<GridPlane>& base = found_.centre_plane ? found_.centre_plane
                                           : corners_          ? corners_
                                                               : u_plane_;
    if (!base) {
      throw Error("Nothing says where the points of ", u_.placed.Name(),
                  " are. Add the model's grid ",
                  "file to FileName, or name the cells' centres in CoordinateVariables.");
    }
    if (!model_.is_b_grid) Measure(*base, u_plane_, u_);
    if (!model_.is_b_grid) Measure(*base, v_plane_, v_);
    if (found_.centre_plane && corners_) {
      const auto offset = OffsetWithin(*base, *corners_);
      if (offset && !Adopt(*base, *offset, corners_->site)) corners_.reset();
      if (!offset && !model_.is_b_grid) corners_.reset();
    }
    if (model_.is_b_grid && corners_) u_.shift = v_.shift = corners_->site.shift;
    if (!found_.centre_plane && !model_.is_b_grid)
      found_.centres.shift = {v_.shift[0], u_.shift[1], 0.5};
    found_.plane = corners_ && (Covers(*corners_) || !found_.centre_plane) ? *corners_ : *base;
  }

 private:
  void FindCentresAndCorners() {
    const auto find = [&](const std::string& list) {
      return FindPlane(list, found_.shared, found_.axes);
    };
    const Coordinate& topology = found_.axes.topology();
    const std::vector<std::string>& named = found_.options().coordinate_variables;
    if (!named.empty()) {
      const std::string pair = Text(named[0], ",", named[1]);
      const std::optional<GridPlane> plane = find(pair);
      const auto is_of = [&](const Site& site, int axis) {
        return plane && plane->site.placed.axes[axis].dimension == site.placed.axes[axis].dimension;
      };
      const bool are_corners =
          IsAmong(pair, model_.corners) || (is_of(u_, 0) && is_of(v_, 1) && !is_of(v_, 0));
      (are_corners ? corners_ : found_.centre_plane) = plane;
      if (!are_corners && !model_.is_b_grid) corners_.reset();
      if (model_.is_b_grid && !are_corners) corners_ = find(std::string(model_.corners));
      if (!plane) u_plane_.reset();
      return;
    }
    std::string centres =
        Text(topology ? AsPair(topology.Attribute("face_coordinates")) : "", model_.centres);
    std::string corners =
        Text(topology ? AsPair(topology.Attribute("node_coordinates")) : "", model_.corners);
    if (topology) corners += Text(" ", AsPair(topology.Attribute("node_dimensions")));
    if (u_plane_ && v_plane_ && u_plane_->is_straight && v_plane_->is_straight &&
        model_.centres.empty() && u_plane_->pair[0].name() != v_plane_->pair[0].name()) {
      centres += Text(" ", v_plane_->pair[0].name(), ",", u_plane_->pair[1].name());
      corners += Text(" ", u_plane_->pair[0].name(), ",", v_plane_->pair[1].name());
    }
    found_.centre_plane = find(centres);
    corners_ = find(corners);
    // Nominal axes are not to be compared with true ones.
    if (corners_ && found_.centre_plane &&
        corners_->is_straight != found_.centre_plane->is_straight)
      (corners_->is_straight ? corners_ : found_.centre_plane).reset();
  }

  // Sets the site's shift from what the files and the model say of its dimensions.
  void Declare(Site& site, const std::array<bool, 2>& on_faces) const {
    for (const int axis : {0, 1}) {
      const auto shift =
          found_.axes.ShiftOf(site.placed.axes[axis], found_.centres.placed.axes[axis],
                              on_faces[axis], model_.first_face);
      site.shift[axis] = shift.value_or(on_faces[axis] ? 1 : 0.5);
    }
  }

  // Sets the site's shift from its measured offset to `base`. Returns false, and changes nothing,
  // if that would move it between the cell's centre and a face.
  static bool Adopt(const GridPlane& base, const Vec2& offset, Site& site) {
    const Site measured{{}, {base.site.shift[0] + offset[0], base.site.shift[1] + offset[1], 0.5}};
    if (measured.IsOnFaces(0) != site.IsOnFaces(0) || measured.IsOnFaces(1) != site.IsOnFaces(1))
      return false;
    site.shift = measured.shift;
    return true;
  }

  // Corrects the site's shift by its coordinates, since a subset of a grid may start anywhere. It
  // is an error if they are not on the faces, unless the model is a known one: tools often give
  // such components the coordinates of the centres or the corners.
  void Measure(const GridPlane& base, const std::optional<GridPlane>& plane, Site& site) const {
    const auto offset =
        plane && plane->is_straight == base.is_straight ? OffsetWithin(base, *plane) : std::nullopt;
    if (!offset || Adopt(base, *offset, site) || !model_.name.empty()) return;
    throw Error(site.placed.Name(),
                " is not on the faces of the cells that it flows through. Only ",
                "B-grids and C-grids are read. Set VectorComponents to variables at the centres.");
  }

  // Whether at most one row of corners lies beyond the plane on any side.
  [[nodiscard]] bool Covers(const GridPlane& corners) const {
    return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
      const Site& faces = found_.components[axis];
      const auto last = [&](const Site& site) {
        return site.shift[axis] + static_cast<double>(site.placed.axes[axis].size);
      };
      return corners.site.shift[axis] <= faces.shift[axis] + 1 &&
             last(corners.site) >= last(faces) - 1;
    });
  }

  Arrangement& found_;
  const Model& model_;
  Site& u_;
  Site& v_;
  std::optional<GridPlane> u_plane_;
  std::optional<GridPlane> v_plane_;
  std::optional<GridPlane> corners_;
};

}  // namespace

// Where all of a model's variables have the same dimensions, their files or their coordinates tell.
std::optional<Site> Arrangement::SiteOf(const Coordinate& variable) const {
  const std::optional<Placement> placed = axes.Place(variable);
  if (!placed) return std::nullopt;
  std::vector<const Site*> likely{&centres, components.data(), &components[1], &plane.site};
  for (const int which : {0, 1}) {
    const auto has = [&](int one) {
      return variable.file->Find(components[one].placed.variable->name) != nullptr;
    };
    const bool is_beside =
        (has(which) && !has(1 - which) && !model.is_b_grid) ||
        (model.is_b_grid && IsAmong(plane.pair[0].name(), variable.Attribute("coordinates")) &&
         plane.site.IsOnFaces(0));
    if (is_beside &&
        components[0].placed.axes[0].dimension == components[1].placed.axes[0].dimension)
      likely.insert(likely.begin(), &components[which]);
  }
  Site site{*placed};
  for (const int axis : {0, 1}) {
    const CfAxis& own = placed->axes[axis];
    auto same = std::ranges::find_if(likely, [&](const Site* other) {
      return other->placed.axes[axis].dimension == own.dimension &&
             other->placed.axes[axis].size == own.size;
    });
    if (same != likely.end()) {
      site.shift[axis] = (*same)->shift[axis];
    } else if (own.size == centres.placed.axes[axis].size && variable.file != &file()) {
      site.shift[axis] = centres.shift[axis];
    } else if (const auto shift = model.is_b_grid && own.size > 1
                                      ? axes.ShiftOf(own, centres.placed.axes[axis], false, -1)
                                      : std::nullopt) {
      site.shift[axis] = *shift;
    } else {
      return std::nullopt;
    }
  }
  return site;
}

std::optional<Arrangement> FindArrangement(std::span<const CfFile> files,
                                           const SharedVariables& shared) {
  const Model& model = RecogniseModel(shared);
  const CfComponents names = ChooseComponents(files, shared, model);
  if (names.horizontal.empty()) return std::nullopt;
  StaggeredAxes axes(shared, shared.Find(names.horizontal[0]));
  std::array<Site, 2> components;
  for (const int which : {0, 1}) {
    const std::optional<Placement> placed = axes.Learn(shared.Find(names.horizontal[which]));
    if (!placed || placed->axes[0].size < 2 || placed->axes[1].size < 2) return std::nullopt;
    components[which].placed = *placed;
  }
  Arrangement found{shared, model, axes, components, names.vertical};
  ArrangementFinder finder(found);
  if (!finder.IsStaggered()) return std::nullopt;
  finder.Place();
  return found;
}

}  // namespace sluice
