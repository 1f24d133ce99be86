#include "FieldFilters/VtkCell.h"

#include <vtkPoints.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

#include "Core/Grid/Globe.h"

namespace sluice {

Bounds VtkCell::BoundsOf(const PageCells& cells, const PageCell& cell) const {
  Bounds bounds;
  for (const uint32_t corner : cell.points) {
    Vec3 point = cells.points()[corner];
    if (wraps_longitude_) point[0] = NearLongitude(point[0], cells.points()[cell.points[0]][0]);
    bounds.Include(point);
  }
  return bounds;
}

void VtkCell::Load(const PageCells& cells, const PageCell& cell) {
  corners_.clear();
  for (const uint32_t corner : cell.points) corners_.push_back(cells.points()[corner]);
  faces_.clear();
  for (int face = 0; cell.type == kPolyhedronCell && face < cell.faces.count; ++face) {
    faces_.push_back(cell.faces.SizeOf(face));
    faces_.insert(faces_.end(), cell.faces.points + cell.faces.starts[face],
                  cell.faces.points + cell.faces.starts[face + 1]);
  }
  Shape(cell.type);
}

void VtkCell::Load(vtkCell& cell) {
  corners_.resize(cell.GetNumberOfPoints());
  for (vtkIdType at = 0; at < cell.GetNumberOfPoints(); ++at)
    cell.Points->GetPoint(at, corners_[at].data());
  faces_.clear();
  for (int face = 0; cell.GetCellType() == kPolyhedronCell && face < cell.GetNumberOfFaces();
       ++face) {
    vtkIdList& ids = *cell.GetFace(face)->PointIds;
    faces_.push_back(ids.GetNumberOfIds());
    for (const vtkIdType id : ids) faces_.push_back(cell.PointIds->IsId(id));
  }
  Shape(cell.GetCellType());
}

void VtkCell::Shape(int type) {
  origin_ = corners_[0];
  Bounds bounds;
  for (Vec3& corner : corners_) {
    corner = corner - origin_;
    if (wraps_longitude_) corner[0] = NearLongitude(corner[0], 0);
    bounds.Include(corner);
  }
  scale_ = Largest(bounds.Size()) > 0 ? 1 / Largest(bounds.Size()) : 1;
  for (Vec3& corner : corners_) corner = scale_ * corner;
  polyhedron_.reset();
  if (type != kPolyhedronCell) return MakeVtkCell(type);
  polyhedron_.emplace(corners_, faces_);
}

void VtkCell::MakeVtkCell(int type) {
  const auto count = static_cast<vtkIdType>(corners_.size());
  const auto set_points = [&](vtkPoints* points) {
    points->SetNumberOfPoints(count);
    for (vtkIdType at = 0; at < count; ++at) points->SetPoint(at, corners_[at].data());
  };
  if (type <= kPyramidCell) {
    cell_->SetCellType(type);
    set_points(cell_->Points);
    cell_->PointIds->SetNumberOfIds(count);
    std::iota(cell_->PointIds->begin(), cell_->PointIds->end(), 0);
    return;
  }
  // A grid knows how to set up polyhedra and cells of higher order.
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  set_points(points);
  std::vector<vtkIdType> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  const std::vector<vtkIdType> faces(faces_.begin(), faces_.end());
  vtkIdType face_count = 0;
  for (size_t at = 0; at < faces.size(); at += 1 + faces[at]) ++face_count;
  vtkNew<vtkUnstructuredGrid> grid;
  grid->SetPoints(points);
  grid->AllocateExact(1, count);
  type == kPolyhedronCell ? grid->InsertNextCell(type, count, ids.data(), face_count, faces.data())
                          : grid->InsertNextCell(type, count, ids.data());
  grid->GetCell(0, cell_);
}

// Weights are right if they give the place itself.
void VtkCell::WeighAsVtkIfRight(const Vec3& offset, std::vector<double>& weights) {
  constexpr double kRounding = 1e-5;
  if (polyhedron_->warp() > kRounding) return;
  MakeVtkCell(kPolyhedronCell);
  std::vector<double> theirs(weights.size());
  cell_->InterpolateFunctions(offset.data(), theirs.data());
  Vec3 rest = offset;
  for (size_t at = 0; at < theirs.size(); ++at) rest = rest - theirs[at] * corners_[at];
  if (Norm(rest) < kRounding) weights = theirs;
}

double VtkCell::Weigh(const Vec3& place, double slack, std::vector<double>& weights) {
  constexpr double kFarthest = 1e-3;
  Vec3 offset = place - origin_;
  if (wraps_longitude_) offset[0] = NearLongitude(offset[0], 0);
  offset = scale_ * offset;
  weights.resize(corners_.size());
  if (polyhedron_) {
    // A neighbour of another type may bend the face that they share in another way.
    const double outside = polyhedron_->Weigh(offset, weights);
    if (outside > scale_ * slack + polyhedron_->warp()) return kInfinity;
    if (outside <= scale_ * slack) WeighAsVtkIfRight(offset, weights);
    return outside;
  }
  Vec3 nearest{};
  Vec3 within{};
  int part = 0;
  double square = 0;
  const int verdict = cell_->EvaluatePosition(offset.data(), nearest.data(), part, within.data(),
                                              square, weights.data());
  if (verdict < 0 || std::sqrt(square) > scale_ * slack) return kInfinity;
  const double outside = cell_->GetRepresentativeCell()->GetParametricDistance(within.data());
  return verdict == 1 ? std::min(outside, kFarthest) : kFarthest + std::sqrt(square);
}

bool VtkCell::SlopesAtCorner(uint32_t corner, std::span<const double> values,
                             std::span<Vec3> slopes) {
  if (polyhedron_) return SlopesInPolyhedron(static_cast<int>(corner), values, slopes);
  if (std::ranges::count(corners_, corners_[corner]) > 1) return false;
  Vec3 within{};
  int part = 0;
  const int type = cell_->GetCellType();
  if (CellKinds()[type].points > 0 && type != kPyramidCell) {
    std::copy_n(cell_->GetParametricCoords() + size_t{3} * corner, 3, within.begin());
  } else {
    std::vector<double> weights(corners_.size());
    Vec3 nearest{};
    double square = 0;
    cell_->EvaluatePosition(corners_[corner].data(), nearest.data(), part, within.data(), square,
                            weights.data());
  }
  Slopes(part, within, values, slopes);
  return true;
}

bool VtkCell::SlopesAtCentre(std::span<const double> values, std::span<Vec3> slopes) {
  if (polyhedron_) return SlopesInPolyhedron(-1, values, slopes);
  Vec3 within{};
  const int part = cell_->GetParametricCenter(within.data());
  Slopes(part, within, values, slopes);
  return true;
}

bool VtkCell::SlopesInPolyhedron(int corner, std::span<const double> values,
                                 std::span<Vec3> slopes) const {
  const bool has_volume = polyhedron_->Slopes(corner, values, slopes);
  for (Vec3& slope : slopes) slope = scale_ * slope;
  return has_volume;
}

void VtkCell::Slopes(int part, const Vec3& within, std::span<const double> values,
                     std::span<Vec3> slopes) {
  cell_->Derivatives(part, within.data(), values.data(), static_cast<int>(slopes.size()),
                     slopes[0].data());
  for (Vec3& slope : slopes) slope = scale_ * slope;
}

}  // namespace sluice
