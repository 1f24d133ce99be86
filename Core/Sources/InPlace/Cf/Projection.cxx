#include "Core/Sources/InPlace/Cf/Projection.h"

#include <proj.h>

#include <mutex>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kLongestProjection = 1 << 16;

using ProjObject = std::unique_ptr<PJ, decltype(&proj_destroy)>;

// Given any other text, PROJ would pick the system whose name is most like it.
std::string ProjDefinition(std::string_view text) {
  if (text.size() > kLongestProjection)
    throw Error("it is longer than ", kLongestProjection, " bytes");
  const std::string lowered = Lowered(Trimmed(text));
  if (lowered.ends_with(']') || lowered.starts_with('{')) return std::string(Trimmed(text));
  for (const char* authority : {"epsg:", "esri:", "+init=epsg:"}) {
    if (lowered.starts_with(authority))
      return SplitWords(lowered)[0].substr(lowered[0] == '+' ? 6 : 0);
  }
  if (lowered.find("proj=") == std::string::npos)
    throw Error("it is not WKT, a PROJ string or a code such as EPSG:32632");
  // Shifts between datums do not matter here, and these would open files.
  std::string definition;
  for (const std::string& word : SplitWords(text)) {
    const std::vector<std::string> parts = SplitWords(word, "+=");
    if (parts.empty() ||
        std::ranges::count(SplitWords("init nadgrids geoidgrids grids file type"), parts[0]) == 0)
      definition += word + " ";
  }
  return definition + "+type=crs";
}

}  // namespace

struct Projection::Library {
  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context{proj_context_create(),
                                                                       proj_context_destroy};
  ProjObject to_lon_lat{nullptr, proj_destroy};
  std::mutex turn;

  [[nodiscard]] ProjObject Own(PJ* object) const {
    if (object != nullptr) return {object, proj_destroy};
    const int code = proj_context_errno(context.get());
    const char* cause = code != 0 ? proj_context_errno_string(context.get(), code) : nullptr;
    throw Error("PROJ cannot use it", cause != nullptr ? Text(" (", cause, ")") : "");
  }

  // Without its vertical part, and its way to another datum.
  [[nodiscard]] ProjObject Horizontal(ProjObject system) const {
    const PJ_TYPE type = proj_get_type(system.get());
    if (type == PJ_TYPE_BOUND_CRS)
      return Horizontal(Own(proj_get_source_crs(context.get(), system.get())));
    if (type == PJ_TYPE_COMPOUND_CRS)
      return Horizontal(Own(proj_crs_get_sub_crs(context.get(), system.get(), 0)));
    if (type == PJ_TYPE_PROJECTED_CRS || type == PJ_TYPE_GEOGRAPHIC_2D_CRS ||
        type == PJ_TYPE_GEOGRAPHIC_3D_CRS)
      return system;
    throw Error("it is neither a map projection nor longitude and latitude");
  }

  // In metres or radians.
  [[nodiscard]] double UnitOf(const ProjObject& system) const {
    double factor = 1;
    proj_cs_get_axis_info(context.get(),
                          Own(proj_crs_get_coordinate_system(context.get(), system.get())).get(), 0,
                          nullptr, nullptr, nullptr, &factor, nullptr, nullptr, nullptr);
    return factor;
  }
};

Projection::Projection(std::string_view text) : library_(std::make_unique<Library>()) {
  Library& proj = *library_;
  PJ_CONTEXT* context = proj.context.get();
  proj_context_set_enable_network(context, 0);
  proj_log_func(context, nullptr, [](void*, int, const char*) {});
  const ProjObject system =
      proj.Horizontal(proj.Own(proj_create(context, ProjDefinition(text).c_str())));
  if (proj_get_type(system.get()) == PJ_TYPE_PROJECTED_CRS) {
    kind_ = Kind::kProjected;
  } else if (proj_crs_is_derived(context, system.get()) != 0) {
    kind_ = Kind::kRotatedPole;
  } else {
    return;
  }
  const ProjObject base = proj.Own(proj_get_source_crs(context, system.get()));
  const ProjObject conversion =
      proj.Own(proj_create_crs_to_crs_from_pj(context, system.get(), base.get(), nullptr, nullptr));
  proj.to_lon_lat = proj.Own(proj_normalize_for_visualization(context, conversion.get()));
  per_unit_ = proj.UnitOf(system) / (kind_ == Kind::kProjected ? 1 : kRadiansPerDegree);
  degrees_per_unit_ = proj.UnitOf(base) / kRadiansPerDegree;

  double radians_per_unit = 0;
  proj_prime_meridian_get_parameters(context,
                                     proj.Own(proj_get_prime_meridian(context, base.get())).get(),
                                     &prime_meridian_, &radians_per_unit, nullptr);
  prime_meridian_ *= radians_per_unit / kRadiansPerDegree;
  if (kind_ == Kind::kRotatedPole) return;
  double polar_radius = 0;
  proj_ellipsoid_get_parameters(context, proj.Own(proj_get_ellipsoid(context, base.get())).get(),
                                &figure_.radius_meters, &polar_radius, nullptr, nullptr);
  figure_.eccentricity_squared = 1 - std::pow(polar_radius / figure_.radius_meters, 2);
}

Projection::~Projection() = default;

Vec2 Projection::ToLonLat(double x, double y) const {
  if (kind_ == Kind::kLonLat) return {x, y};
  const std::lock_guard lock(library_->turn);
  const PJ_COORD found = proj_trans(library_->to_lon_lat.get(), PJ_FWD,
                                    proj_coord(x / per_unit_, y / per_unit_, 0, 0));
  if (!std::isfinite(found.v[0] + found.v[1])) return {kNaN, kNaN};
  return {found.v[0] * degrees_per_unit_ + prime_meridian_, found.v[1] * degrees_per_unit_};
}

}  // namespace sluice
