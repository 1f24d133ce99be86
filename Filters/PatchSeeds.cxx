#include "Filters/PatchSeeds.h"

#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include <set>

#include "Core/Base/Words.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/VtkFieldData.h"

namespace sluice {
namespace {

constexpr const char* kPatchName = "SluiceSeedPatch";
constexpr const char* kPatchCount = "SluiceSeedCount";

bool IsPatch(const Leaf& leaf) {
  return !leaf.path.empty() && leaf.data->GetNumberOfCells() > 0 &&
         leaf.data->GetCell(0)->GetCellDimension() < 3;
}

std::string ChoosePatch(Job& job, std::span<const Leaf> patches, const std::string& wanted) {
  Bytes mine;
  for (const Leaf& leaf : patches) AppendSequence(mine, leaf.path.back().name);
  std::set<std::string> names;
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), mine)) {
    for (ByteReader list(theirs); !list.rest().empty();) names.emplace(list.String());
  }
  if (names.empty()) {
    throw Error(
        "Choose the patches in the reader, as under Mesh Regions for OpenFOAM, or choose another "
        "Seed Type: the input has no "
        "blocks of faces.");
  }
  std::string listed;
  for (const std::string& name : names) {
    if (wanted.empty() ? Lowered(name).find("inlet") != std::string::npos : name == wanted)
      return name;
    listed += Text(listed.empty() ? "" : ", ", Quoted(name));
  }
  throw Error("Set the Seed Type's Patch to one of ", listed, ": the input has no patch ",
              Quoted(wanted.empty() ? "inlet" : wanted), ".");
}

void AppendCentres(vtkDataSet* patch, Bytes& out) {
  vtkNew<vtkIdList> corners;
  for (vtkIdType face = 0; face < patch->GetNumberOfCells(); ++face) {
    patch->GetCellPoints(face, corners);
    Vec3 sum{};
    for (const vtkIdType corner : *corners) {
      Vec3 point{};
      patch->GetPoint(corner, point.data());
      sum = sum + point;
    }
    if (corners->GetNumberOfIds() > 0 && std::isfinite(Norm(sum)))
      AppendValue(out, (1 / static_cast<double>(corners->GetNumberOfIds())) * sum);
  }
}

// Picks `count` of the places, evenly spread, by splitting them along their longest side until each
// part is to give one.
void PickSpread(std::span<Vec3> places, int64_t count, std::vector<Vec3>& picked) {
  Bounds bounds;
  for (const Vec3& place : places) bounds.Include(place);
  const Vec3 size = bounds.Size();
  const auto axis = std::ranges::max_element(size) - size.begin();
  std::ranges::sort(places, {}, [&](const Vec3& place) { return std::pair(place[axis], place); });
  if (count == 1) return picked.push_back(places[places.size() / 2]);
  const size_t first = places.size() * (count / 2) / count;
  PickSpread(places.first(first), count / 2, picked);
  PickSpread(places.subspan(first), count - count / 2, picked);
}

}  // namespace

void AskForPatch(const PatchRequest& request, vtkDataObject* output) {
  WriteFieldData({{{kPatchName}, {}, true, {request.name}}}, output->GetFieldData());
  AddCount(output->GetFieldData(), kPatchCount, request.count);
}

std::optional<PatchRequest> PatchAskedFor(vtkDataObject* seeds) {
  auto* name =
      seeds != nullptr
          ? vtkStringArray::SafeDownCast(seeds->GetFieldData()->GetAbstractArray(kPatchName))
          : nullptr;
  if (name == nullptr) return std::nullopt;
  return PatchRequest{name->GetValue(0),
                      std::llround(seeds->GetFieldData()->GetArray(kPatchCount)->GetTuple1(0))};
}

vtkSmartPointer<vtkPolyData> PointsOnPatch(Job& job, vtkDataObject* input,
                                           const PatchRequest& request) {
  CheckNotNegative(static_cast<double>(request.count), "NumberOfPoints");
  std::vector<Leaf> patches;
  job.Together(
      [&] { std::ranges::copy_if(LeavesOf(input), std::back_inserter(patches), IsPatch); });
  const std::string name = ChoosePatch(job, patches, request.name);
  Bytes mine;
  job.Together([&] {
    for (const Leaf& leaf : patches) {
      if (leaf.path.back().name == name) AppendCentres(leaf.data, mine);
    }
  });
  const std::vector<Bytes> all = Gather(job.ranks(), std::move(mine));
  auto seeds = vtkSmartPointer<vtkPolyData>::New();
  job.Together([&] {
    std::vector<Vec3> centres;
    for (const Bytes& theirs : all)
      std::ranges::copy(ToVector<Vec3>(theirs), std::back_inserter(centres));
    std::ranges::sort(centres);
    centres.erase(std::unique(centres.begin(), centres.end()), centres.end());
    if (request.count > 0 && request.count < std::ssize(centres)) {
      std::vector<Vec3> picked;
      PickSpread(centres, request.count, picked);
      centres = std::move(picked);
    }
    std::ranges::copy(centres, AddPoints(seeds, std::ssize(centres)));
  });
  return seeds;
}

}  // namespace sluice
