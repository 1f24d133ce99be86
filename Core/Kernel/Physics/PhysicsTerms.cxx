#include "Core/Kernel/Physics/PhysicsTerms.h"

#include "Core/Base/Error.h"

namespace sluice {

PhysicsTerms::PhysicsTerms(const PhysicsOptions& given, const Space& space, const GridBasis& basis,
                           const std::array<bool, 3>& flat_axes, double seconds_per_time_unit)
    : options(given), is_flat(flat_axes), seconds(seconds_per_time_unit), walls(given.walls) {
  if (walls == WallRule::kAuto) walls = options.Diffuses() ? WallRule::kBounce : WallRule::kStop;
  for (int axis = 0; axis < 3; ++axis) {
    to_grid[axis] = is_flat[axis] ? Vec3{} : basis.VectorToWorld(kIdentity[axis]);
    to_move[axis] = (space.velocity_scale[axis] / seconds) * to_grid[axis];
  }
  gravity = Multiply(to_grid, options.gravity);
  const double pull = Norm(options.gravity);
  down = pull > 0 ? (1 / pull) * gravity : Multiply(to_grid, {0, 0, -1});
  if (options.Settles() && Norm(down) < 1e-9) {
    throw Error("SettlingVelocity points across the grid, which is flat. Set Gravity to a vector ",
                "in its plane, to say which way is down.");
  }

  if (space.length_per_z > 0 || is_flat[2]) return;
  const char* property = options.is_inertial          ? "Motion is Inertial, which"
                         : options.Settles()          ? "SettlingVelocity"
                         : options.diffusivity[2] > 0 ? "Diffusivity in z"
                                                      : nullptr;
  if (property != nullptr)
    throw Error(property, " needs a z that is a length, and the input's is a pressure.");
  to_move[2] = {};
}

}  // namespace sluice
