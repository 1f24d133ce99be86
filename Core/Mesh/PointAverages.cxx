#include "Core/Mesh/PointAverages.h"

#include <numeric>

namespace sluice {
namespace {

struct CellAtPoint {
  Vec3 point;
  Vec3 centre;
  uint32_t source;
  uint32_t padding;
};

// Puts the cells around one point in order, and writes their terms.
void Weigh(std::span<CellAtPoint> cells, int thin_axis, PointAverages::Term* out) {
  std::ranges::sort(cells, {}, &CellAtPoint::centre);
  double scale = 0;
  for (CellAtPoint& cell : cells) {
    cell.centre = cell.centre - cell.point;
    if (thin_axis >= 0) cell.centre[thin_axis] = 0;
    scale = std::max(scale, Largest(Abs(cell.centre)));
  }
  Matrix3 moments{};
  Vec3 bias{};
  double total = 0;
  for (size_t at = 0; at < cells.size(); ++at) {
    const Vec3 offset = cells[at].centre = (scale > 0 ? 1 / scale : 0) * cells[at].centre;
    out[at] = {cells[at].source, static_cast<float>(1 / std::max(Norm(offset), 1e-12))};
    total += out[at].weight;
    bias = bias + out[at].weight * offset;
    for (int axis = 0; axis < 3; ++axis)
      moments[axis] = moments[axis] + (out[at].weight * offset[axis]) * offset;
  }
  // In a flat mesh, the moments are singular.
  const double trace = moments[0][0] + moments[1][1] + moments[2][2];
  for (int axis = 0; axis < 3; ++axis) moments[axis][axis] += 1e-13 * trace;
  const Vec3 slope = Multiply(Reciprocal(moments), bias);
  const auto factor = [&](const CellAtPoint& cell) { return 1 - Dot(slope, cell.centre); };
  // On a boundary, a linear field would need negative weights, or would leave none.
  if (!(total - Dot(slope, bias) > 0.05 * total) ||
      !std::ranges::all_of(cells, [&](const CellAtPoint& cell) { return factor(cell) >= 0; })) {
    return;
  }
  for (size_t at = 0; at < cells.size(); ++at)
    out[at].weight = static_cast<float>(out[at].weight * factor(cells[at]));
}

// It adds up differences from the first value, which makes it exact between equals.
template <class ValueOf>
Vec3 MeanOver(std::span<const PointAverages::Term> terms, const ValueOf& value_of) {
  Vec3 first{kNaN, kNaN, kNaN};
  Vec3 sum{};
  double total = 0;
  for (const auto& [source, weight] : terms) {
    const Vec3 value = value_of(source);
    if (std::isnan(value[0])) continue;
    if (std::isnan(first[0])) first = value;
    sum = sum + weight * (value - first);
    total += weight;
  }
  return total > 0 ? first + (1 / total) * sum : first;
}

// Reads a part's cell vectors, with NaN for those that are missing.
class CellVectors {
 public:
  CellVectors(const std::byte* data, const ArrayInfo& info, const MissingValues& missing)
      : data_(data), type_(info.type), components_(info.components), missing_(missing) {}

  Vec3 operator()(size_t cell) const {
    Vec3 value{};
    if (data_ == nullptr) return {kNaN, kNaN, kNaN};
    WithScalarType(type_, [&]<class T>(T) {
      const T* tuple = reinterpret_cast<const T*>(data_) + cell * components_;
      for (size_t at = 0; at < components_; ++at) value[at] = static_cast<double>(tuple[at]);
    });
    const bool is_missing =
        std::ranges::any_of(value, [&](double part) { return missing_.MayBeMissing(part); }) &&
        missing_.IsMissingVelocity(std::span(value).first(components_));
    return is_missing ? Vec3{kNaN, kNaN, kNaN} : value;
  }

 private:
  const std::byte* data_;
  ScalarType type_;
  size_t components_;
  const MissingValues& missing_;
};

void PutTuple(const Vec3& value, const ArrayInfo& form, size_t point, Bytes& out) {
  WithScalarType(form.type, [&]<class T>(T) {
    T* tuple = reinterpret_cast<T*>(out.data()) + point * form.components;
    for (int at = 0; at < form.components; ++at) tuple[at] = static_cast<T>(value[at]);
  });
}

// Calls visit(page, its CellPage, cell's number) for the cells that have data.
template <class Visit>
void ForEachCellWithData(std::span<const CutPage> pages, const Visit& visit) {
  for (const CutPage& page : pages) {
    const CellPage cells(page.cells.data());
    for (int cell = 0; cell < cells.size(); ++cell) {
      if ((cells.HeadOf(cell).roles & (kTracedCell | kMaskedCell)) == kTracedCell)
        visit(page, cells.PointsOf(cell), cell);
    }
  }
}

// The points of open faces and of seams.
std::vector<bool> PointsOnRim(std::span<const CutPage> pages, int64_t point_count) {
  std::vector<bool> is_on_rim(point_count);
  for (const CutPage& page : pages) {
    ForEachOuterFace(page, [&](int /*number*/, const MeshCell& cell, int face, int link) {
      if (!page.is_seam[link] && !IsOpen(page, cell, face)) return;
      for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
        is_on_rim[page.point_sources[cell.PointAt(corner)]] = true;
    });
  }
  return is_on_rim;
}

}  // namespace

Vec3 MeanAtPoint(const Vec3& point, std::span<const CellVector> cells, int thin_axis) {
  std::vector<CellAtPoint> around;
  for (const CellVector& cell : cells)
    around.push_back({point, cell.centre, static_cast<uint32_t>(around.size())});
  std::vector<PointAverages::Term> terms(cells.size());
  Weigh(around, thin_axis, terms.data());
  return MeanOver(terms, [&](uint32_t cell) { return cells[cell].value; });
}

PointAverages::PointAverages(Job& job, const CutMesh& mesh, std::span<const PartValues> values,
                             int thin_axis)
    : thin_axis_(thin_axis) {
  Mail parcels;
  job.Together([&] {
    for (uint32_t part = 0; part < values.size(); ++part) {
      const std::vector<CutPage>& pages = mesh.zone(kMeshZone).pages;
      AddPart(job,
              {std::ranges::lower_bound(pages, part, {}, &CutPage::part),
               std::ranges::upper_bound(pages, part, {}, &CutPage::part)},
              values[part], parcels);
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  job.Together([&] { AddSharedPoints(parcels); });
}

void PointAverages::AddPart(Job& job, std::span<const CutPage> pages, const PartValues& values,
                            Mail& outgoing) {
  const std::vector<bool> is_on_rim = PointsOnRim(pages, values.point_count);
  Sums& sums = parts_.emplace_back();
  sums.starts.resize(values.point_count + 2);
  ForEachCellWithData(pages, [&](const CutPage& page, std::span<const uint16_t> points, int) {
    for (const uint16_t at : points)
      sums.starts[page.point_sources[at] + size_t{2}] += is_on_rim[page.point_sources[at]] ? 0 : 1;
  });
  std::partial_sum(sums.starts.begin(), sums.starts.end(), sums.starts.begin());
  sums.terms.resize(sums.starts.back());

  // Until the points are weighed, a term's source is a place in this list.
  std::vector<std::pair<Vec3, uint32_t>> centres;
  std::vector<uint32_t> own;
  ForEachCellWithData(pages, [&](const CutPage& page, std::span<const uint16_t> points, int cell) {
    own.clear();
    for (const uint16_t at : points) own.push_back(page.point_sources[at]);
    const Vec3 centre = values.points.MeanOf(own);
    for (const uint32_t point : own) {
      if (!is_on_rim[point]) {
        sums.terms[sums.starts[point + size_t{1}]++].source = static_cast<uint32_t>(centres.size());
        continue;
      }
      const auto rank = static_cast<int>(HashOfPoint(values.points[point]) % job.ranks().size());
      AppendValue(outgoing[rank], CellAtPoint{values.points[point], centre});
      sent_[rank].push_back({page.part, point, page.cell_sources[cell]});
    }
    centres.emplace_back(centre, page.cell_sources[cell]);
  });
  job.team().ForEachSmall(values.point_count, [&](int64_t point) {
    thread_local std::vector<CellAtPoint> around;
    around.clear();
    for (const Term& term : sums[point])
      around.push_back(
          {values.points[point], centres[term.source].first, centres[term.source].second});
    if (!around.empty()) Weigh(around, thin_axis_, &sums.terms[sums.starts[point]]);
  });
}

void PointAverages::AddSharedPoints(const Mail& incoming) {
  std::vector<CellAtPoint> all;
  for (const auto& [sender, parcel] : incoming)
    std::ranges::copy(ToVector<CellAtPoint>(parcel), std::back_inserter(all));
  for (uint32_t at = 0; at < all.size(); ++at) all[at].source = at;
  std::ranges::sort(all, {}, &CellAtPoint::point);
  shared_.terms.resize(all.size());
  shared_.starts = {0};
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(
        first, all.end(), [&](const CellAtPoint& cell) { return cell.point != first->point; });
    Weigh({first, last}, thin_axis_, &shared_.terms[shared_.starts.back()]);
    shared_.starts.push_back(last - all.begin());
    first = last;
  }
}

std::vector<Bytes> PointAverages::Apply(Job& job, std::span<const PartValues> values,
                                        uint32_t array, const ArrayInfo& info,
                                        const MissingValues& missing) const {
  const ArrayInfo form = ContinuousForm(info);
  std::vector<Bytes> means(values.size());
  Mail parcels;
  job.Together([&] {
    for (size_t part = 0; part < values.size(); ++part) {
      const CellVectors cells(values[part].arrays[array], info, missing);
      means[part].resize(values[part].point_count * form.TupleBytes());
      job.team().ForEachSmall(values[part].point_count, [&](int64_t point) {
        PutTuple(MeanOver(parts_[part][point], cells), form, point, means[part]);
      });
    }
    for (const auto& [rank, terms] : sent_) {
      for (const SharedTerm& term : terms)
        AppendValue(parcels[rank],
                    CellVectors(values[term.part].arrays[array], info, missing)(term.cell));
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  job.Together([&] {
    std::vector<Vec3*> all;
    for (auto& [sender, parcel] : parcels) {
      for (size_t at = 0; at < parcel.size(); at += sizeof(Vec3))
        all.push_back(reinterpret_cast<Vec3*>(&parcel[at]));
    }
    for (size_t point = 0; point + 1 < shared_.starts.size(); ++point) {
      const Vec3 mean = MeanOver(shared_[point], [&](size_t at) { return *all[at]; });
      for (const Term& term : shared_[point]) *all[term.source] = mean;
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  for (const auto& [rank, terms] : sent_) {
    ByteReader reader(parcels[rank]);
    for (const SharedTerm& term : terms)
      PutTuple(reader.Value<Vec3>(), form, term.point, means[term.part]);
  }
  return means;
}

}  // namespace sluice
