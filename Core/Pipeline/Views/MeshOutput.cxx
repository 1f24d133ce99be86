#include "Core/Pipeline/Views/MeshOutput.h"

#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

#include <mutex>

#include "Core/Base/RadixSort.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

// Polygonal data numbers its vertices first, and then its lines, polygons and strips.
uint64_t PolygonalGroupOf(uint8_t type) {
  return type <= VTK_POLY_VERTEX      ? 0
         : type <= VTK_POLY_LINE      ? 1
         : type != VTK_TRIANGLE_STRIP ? 2
                                      : 3;
}

}  // namespace

vtkSmartPointer<vtkDataSet> NewDataSet(BlockKind kind) {
  if (kind == BlockKind::kPolygonal) return vtkSmartPointer<vtkPolyData>::New();
  return vtkSmartPointer<vtkUnstructuredGrid>::New();
}

MeshOutput::MeshOutput(Job& job, PageSource& source, uint32_t step, uint32_t zone,
                       std::vector<uint64_t> pages, vtkDataSet* output)
    : job_(job), source_(source), step_(step), zone_(zone), pages_(std::move(pages)) {
  std::vector<Bytes> cells(pages_.size());
  std::vector<Bytes> ids(pages_.size());
  ReadEachPage(kCellsArray, [&](size_t at, ByteView page) { Append(cells[at], page); });
  ReadEachPage(kIdsArray, [&](size_t at, ByteView page) { Append(ids[at], page); });
  const bool is_polygonal = output->IsA("vtkPolyData") != 0;
  std::vector<Entry> cell_order;
  std::vector<Entry> point_order;
  for (uint32_t at = 0; at < pages_.size(); ++at) {
    const CellPage page(cells[at].data());
    const std::vector<uint64_t> numbers = ToVector<uint64_t>(std::exchange(ids[at], {}));
    const auto count = static_cast<uint32_t>(page.size());
    cells_.of_page.emplace_back(count, kNotShown);
    points_.of_page.emplace_back(numbers.size() - count, kNotShown);
    for (uint32_t cell = 0; cell < count; ++cell) {
      const CellHead& head = page.HeadOf(static_cast<int>(cell));
      if ((head.roles & kShownCell) == 0) continue;
      cell_order.push_back(
          {numbers[cell] | (is_polygonal ? PolygonalGroupOf(head.type) << 62 : 0), at, cell});
    }
    for (uint32_t point = count; point < numbers.size(); ++point)
      point_order.push_back({numbers[point], at, point - count});
  }
  const auto order_of = [](const Entry& entry) { return entry.order; };
  RadixSort(point_order, order_of);
  for (size_t at = 0; at < point_order.size(); ++at) {
    const Entry& entry = point_order[at];
    if (at == 0 || entry.order != point_order[at - 1].order) ++points_.count;
    points_.of_page[entry.page][entry.place] = points_.count - 1;
  }
  point_order = {};
  RadixSort(cell_order, order_of);
  for (const Entry& entry : cell_order) cells_.of_page[entry.page][entry.place] = cells_.count++;
  InsertCells(cell_order, cells, output);
}

void MeshOutput::InsertCells(std::span<const Entry> order, std::span<const Bytes> cells,
                             vtkDataSet* output) const {
  constexpr size_t kCellsPerPoll = 1 << 16;
  auto* polygons = vtkPolyData::SafeDownCast(output);
  auto* grid = vtkUnstructuredGrid::SafeDownCast(output);
  polygons != nullptr ? polygons->AllocateEstimate(1, 1)
                      : grid->AllocateEstimate(cells_.count + 1, 4);
  std::vector<vtkIdType> points;
  std::vector<vtkIdType> faces;
  for (size_t at = 0; at < order.size(); ++at) {
    if (at % kCellsPerPoll == 0) job_.Poll();
    const MeshCell cell = CellPage(cells[order[at].page].data())[static_cast<int>(order[at].place)];
    const std::vector<int64_t>& places = points_.of_page[order[at].page];
    points.clear();
    for (int point = 0; point < cell.head.points; ++point)
      points.push_back(places[cell.points[point]]);
    if (polygons != nullptr) {
      polygons->InsertNextCell(cell.head.type, cell.head.points, points.data());
    } else if (cell.head.type != kPolyhedronCell) {
      grid->InsertNextCell(cell.head.type, cell.head.points, points.data());
    } else {
      faces.clear();
      for (int face = 0; face < cell.faces.count; ++face) {
        faces.push_back(cell.faces.SizeOf(face));
        for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
          faces.push_back(places[cell.PointAt(corner)]);
      }
      grid->InsertNextCell(kPolyhedronCell, cell.head.points, points.data(), cell.faces.count,
                           faces.data());
    }
  }
}

void MeshOutput::ReadEachPage(uint32_t array, const PageSource::Deliver& deliver) const {
  const uint32_t filed = StepOfPages(source_, {step_, zone_, array});
  std::vector<Key> keys;
  for (const uint64_t page : pages_) keys.push_back({filed, zone_, array, page});
  ReadPages(job_, source_, keys, deliver);
}

vtkSmartPointer<vtkDataArray> MeshOutput::Read(uint32_t array) const {
  const ArrayInfo& info = source_.catalog().arrays[array];
  const Places& places = info.centering == Centering::kPoints ? points_ : cells_;
  auto values = NewArray(info, places.count);
  std::byte* out = DataOf(values);
  const int64_t bytes = info.TupleBytes();
  // Lossy pages differ on the points that they share, so the first page's value is the one.
  std::vector<uint32_t> writers(places.count, kNoPage);
  std::mutex mutex;
  ReadEachPage(array, [&](size_t at, ByteView page) {
    const std::lock_guard lock(mutex);
    for (const std::byte* tuple = page.data(); const int64_t place : places.of_page[at]) {
      if (place != kNotShown && at < writers[place]) {
        writers[place] = static_cast<uint32_t>(at);
        std::memcpy(out + place * bytes, tuple, bytes);
      }
      tuple += bytes;
    }
  });
  return values;
}

}  // namespace sluice
