// Where particles can be, and how a field is interpolated there.
#pragma once

#include <memory>

#include "Core/Kernel/Kernel.h"
#include "Core/Mesh/MeshIndex.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// The values are those of the tracers' Interpolation property.
enum class Interpolation : uint8_t { kAuto, kConstant, kLinear, kCubic };

struct GeometryRequest {
  uint32_t velocity = 0;
  Conventions conventions;
  uint32_t time_step = 0;  // At which a grid that moves is measured.
  Interpolation interpolation = Interpolation::kAuto;
  bool is_cubic_in_time = false;
};

// Where a field is, in grid coordinates.
struct FieldPlace {
  GridBasis basis{Grid()};
  Bounds bounds;
  std::array<bool, 3> is_flat{};
};

// How finely a field is known, for those who choose where to sample it.
struct FieldResolution {
  Vec3 cell_size{};
  int thin_axis = -1;              // Across a 3D grid that is one cell thick, if it is one.
  bool is_uniform_across = false;  // Nothing changes or moves along the thin axis.
  bool has_own_z = false;          // Differences in z cannot be compared with those in x and y.
  bool is_curved_surface = false;  // Particles keep to a surface that lies in no plane of two axes.
};

// Each kind of grid has its own, and nothing outside asks which kind it is. Positions are in grid
// coordinates unless they are said to be in the world. Thread-safe. The pager must outlive it.
class Geometry {
 public:
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  virtual ~Geometry() = default;

  [[nodiscard]] const Catalog& catalog() const { return source_.catalog(); }
  [[nodiscard]] const Conventions& conventions() const { return conventions_; }
  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] const GridBasis& basis() const { return place_.basis; }
  // As far as is known without reading pages, so without a layered grid's heights.
  [[nodiscard]] const FieldPlace& place() const { return place_; }
  // Collective. The true bounds, from pages of `origin`. `serve` is that of Job::Together.
  [[nodiscard]] virtual Bounds MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                             const std::function<void()>& serve) const = 0;
  // These two take what MeasureBounds gave. The second says whether a point in the world that was
  // moved along one axis, from inside the field, may still be inside.
  [[nodiscard]] virtual FieldResolution ResolutionOver(const Bounds& bounds) const = 0;
  [[nodiscard]] virtual bool MayReach(const Vec3& point, int axis, const Bounds& bounds) const;

  // Tracing.

  // The arrays that say where the field is, which every time step must have.
  [[nodiscard]] virtual std::vector<uint32_t> RequiredArrays() const = 0;
  [[nodiscard]] virtual bool HasFloatVelocity() const = 0;
  // Whether a particle's Location says more than its position does, and so must be kept.
  [[nodiscard]] virtual bool NeedsLocations() const = 0;
  // It may read what the source knows of the time steps.
  [[nodiscard]] virtual FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const = 0;
  [[nodiscard]] virtual std::unique_ptr<LaneKernel> MakeKernel(Pager& pager) const = 0;

  // Seeds.

  // Takes a seed from the world to grid coordinates. Its location is unknown if only pages can
  // tell. If it is outside, the seed stays as it is.
  virtual Location Admit(Vec3& seed) const = 0;
  // Moves a point in the world onto the plane or line of a flat grid.
  [[nodiscard]] Vec3 OntoFlatAxes(const Vec3& point) const;

  // Ordering and prefetching.

  // Positions that are close in this order tend to need the same pages. It is at most LastOrder.
  // By default it is a Morton order over the bounds.
  [[nodiscard]] virtual uint64_t OrderOf(const Vec3& position) const;
  [[nodiscard]] virtual uint64_t LastOrder() const;
  // The same, but it tells places within a page apart too. LastOrder does not bound it.
  [[nodiscard]] virtual uint64_t FineOrderOf(const Vec3& position) const {
    return OrderOf(position);
  }
  // These two take the coordinates of a LocalMotion, in which pages can be found without reading
  // any.
  [[nodiscard]] virtual std::optional<uint64_t> PageAt(uint32_t zone,
                                                       const Vec3& position) const = 0;
  [[nodiscard]] virtual double PagesPerTime(uint32_t zone, const Vec3& velocity) const = 0;

  // Sampling other arrays.

  // It may read what the source knows of the time steps.
  [[nodiscard]] virtual PageSet SamplePages(uint32_t array,
                                            const std::array<uint32_t, 2>& time_steps) const = 0;
  // For a position that is in that cell, and any of the sets that SamplePages gives for its time.
  [[nodiscard]] virtual PageRef PageOf(const PageSet& pages, const Vec3& position,
                                       const Location& location) const = 0;
  struct SamplePoint {
    Vec3 position;
    Location location;
    double time_weight;
  };
  // `frames` are those of SamplePages at the point's page, and `out` has room for the array's
  // components. Missing values are left out, and a sample of nothing else is NaN.
  virtual void Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
                      const SamplePoint& point, double* out) const = 0;

 protected:
  Geometry(const PageSource& source, Conventions conventions)
      : source_(source), conventions_(std::move(conventions)) {}

  // How far outside a grid whose points are paged a seed may be. Set the place first.
  [[nodiscard]] double SeedSlack() const;

  const PageSource& source_;
  const Conventions conventions_;
  // Each kind sets these two as it is made.
  FieldPlace place_;
  Space space_;
};

// Chooses the kind. `origin` has the pager's pages, and can be read on this thread. Throws Error if
// the grid or the array cannot be traced.
std::unique_ptr<const Geometry> MakeGeometry(Pager& pager, PageSource& origin,
                                             const GeometryRequest& request);

// The array whose pages a mesh's kernel reads, which may be a continuous form.
uint32_t VelocityOfMesh(const Catalog& catalog, std::span<const MeshBlock> blocks,
                        uint32_t velocity, Interpolation interpolation);

// Where a field is, if its catalog alone can tell.
std::optional<FieldPlace> PlaceFromCatalog(const Catalog& catalog, const Conventions& conventions);

}  // namespace sluice
