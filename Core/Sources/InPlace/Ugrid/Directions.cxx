#include "Core/Sources/InPlace/Ugrid/Directions.h"

#include "Core/Grid/Globe.h"
#include "Core/Sources/InPlace/Cf/Planes.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"

namespace sluice {
namespace {

// FESOM's usual Euler angles of 50, 15 and -90 degrees put it at 75 N, 40 W.
const Vec3 kUsualPole{0.19826689127414615, -0.1663656753428019, 0.9659258262890683};

// The gradients of a triangle's linear functions are along the model's axes. Weighted by its nodes'
// places, they give those axes themselves. They need not be in the order of the nodes, but only the
// right order makes the axes equally long in all triangles.
std::optional<Vec3> PoleOfGradients(const SurfaceMesh& mesh, const SharedVariables& shared) {
  const std::vector<Coordinate> both = FindListed("gradient_sca_x,gradient_sca_y", shared);
  const std::vector<int64_t> shape{3, static_cast<int64_t>(mesh.faces.size())};
  if (both.empty() || both[0].variable->shape != shape || both[1].variable->shape != shape ||
      mesh.faces.numbers.size() != 3 * mesh.faces.size())
    return std::nullopt;
  const std::array gradients{ReadMeshVariable(both[0], 1), ReadMeshVariable(both[1], 1)};
  std::array<size_t, 3> order{0, 1, 2};
  double least_misfit = 0.05;
  std::optional<Vec3> pole;
  do {
    Matrix3 spread{};
    Vec3 north{};
    double misfit = 0;
    const std::vector<int64_t> faces = SpreadIndices(shape[1], 4096);
    for (const int64_t face : faces) {
      std::array<Vec3, 2> axes{};
      for (size_t at = 0; at < 6; ++at)
        axes[at / 3] = axes[at / 3] + kEarthRadiusMeters *
                                          gradients[at / 3][3 * face + order[at % 3]] *
                                          mesh.PlaceOf(mesh.faces[face][at % 3]);
      for (int row = 0; row < 3; ++row) spread[row] = spread[row] + axes[0][row] * axes[0];
      north = north + axes[1];
      misfit += std::abs(Norm(axes[0]) - 1) / static_cast<double>(faces.size());
    }
    if (!(misfit < least_misfit)) continue;
    least_misfit = misfit;
    // The pole is square to every first axis, and the second axes lean towards it.
    const Matrix3 inverse =
        Reciprocal({spread[0] + 1e-9 * kIdentity[0], spread[1] + 1e-9 * kIdentity[1],
                    spread[2] + 1e-9 * kIdentity[2]});
    for (int round = 0; round < 4; ++round) north = Multiply(inverse, (1 / Norm(north)) * north);
    pole = (1 / Norm(north)) * north;
  } while (std::next_permutation(order.begin(), order.end()));
  return pole && std::isfinite(Norm(*pole)) ? pole : std::nullopt;
}

}  // namespace

FirstDirection DirectionOfRotatedModel(const SurfaceMesh& mesh, const Coordinate& component,
                                       const SharedVariables& shared, Interpretation& found) {
  const ComponentDirections given = component.file->options().component_directions;
  const std::vector<double>& is_turned_back =
      component.file->Global("FESOM_autorotate_back_to_geo").numbers;
  if (!mesh.is_globe || given == ComponentDirections::kEastNorth) return nullptr;
  if (is_turned_back.empty() && !component.IsAlong("nod2") && !component.IsAlong("elem"))
    return nullptr;
  if (given == ComponentDirections::kAuto && is_turned_back != std::vector<double>{0})
    return nullptr;
  const std::optional<Vec3> measured = PoleOfGradients(mesh, shared);
  if (!measured && given == ComponentDirections::kAuto) {
    found.Refuse(
        component.NameAndFile(), " is along the axes of FESOM's rotated sphere. Add ",
        "fesom.mesh.diag.nc to FileName. Or set ComponentDirections: to GridAxes for the usual ",
        "pole, or to EastNorth if the model was not rotated.");
  }
  const Vec3 pole = measured.value_or(kUsualPole);
  found.Note("The file's components are about a pole at longitude ",
             Rounded(std::atan2(pole[1], pole[0]) / kRadiansPerDegree), " and latitude ",
             Rounded(std::asin(std::min(pole[2], 1.0)) / kRadiansPerDegree),
             ", and are turned to the east and north.");
  return [pole](uint32_t, const Vec3& place) { return Cross(pole, place); };
}

FirstDirection DirectionOfMap(std::shared_ptr<const SurfaceMesh> globe, const CoordinatePair& x_y) {
  const auto on_map = std::make_shared<const std::array<std::vector<double>, 2>>(
      std::array{ReadMeshVariable(x_y[0]), ReadMeshVariable(x_y[1])});
  return [globe = std::move(globe), on_map](uint32_t face, const Vec3&) {
    const std::span<const uint32_t> nodes = globe->faces[face];
    const auto way = [&](int axis, int to) {
      return (*on_map)[axis][nodes[to]] - (*on_map)[axis][nodes[0]];
    };
    const auto edge = [&](int to) { return globe->PlaceOf(nodes[to]) - globe->PlaceOf(nodes[0]); };
    return (way(0, 1) * way(1, 2) - way(0, 2) * way(1, 1)) *
           (way(1, 2) * edge(1) - way(1, 1) * edge(2));
  };
}

}  // namespace sluice
