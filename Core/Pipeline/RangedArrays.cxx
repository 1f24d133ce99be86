#include "Core/Pipeline/RangedArrays.h"

#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkLongArray.h>
#include <vtkLongLongArray.h>
#include <vtkShortArray.h>
#include <vtkSignedCharArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnsignedIntArray.h>
#include <vtkUnsignedLongArray.h>
#include <vtkUnsignedLongLongArray.h>
#include <vtkUnsignedShortArray.h>

#include <mutex>

#include "Core/Grid/RangeMeter.h"

namespace sluice {
namespace {

struct KnownRanges {
  virtual ~KnownRanges() = default;

  std::mutex mutex;
  std::optional<vtkMTimeType> measured_at;
  ArrayRanges own;  // Empty if VTK must find them.
  ArrayRanges wider;
};

// It declares no VTK type of its own, so to VTK it is a Base, and NewInstance gives a plain one.
template <class Base>
class RangedArray final : public Base, public KnownRanges {
 public:
  static vtkSmartPointer<vtkDataArray> Make() {
    auto made = vtkSmartPointer<RangedArray>::Take(new RangedArray);
    made->InitializeObjectBase();
    return made;
  }

 protected:
  using Base::ComputeFiniteScalarRange;
  using Base::ComputeFiniteVectorRange;
  using Base::ComputeScalarRange;
  using Base::ComputeVectorRange;

  bool ComputeScalarRange(double* out, const unsigned char* ghosts, unsigned char skip) override {
    return Answer(false, ghosts, out, [&] { return Base::ComputeScalarRange(out, ghosts, skip); });
  }
  bool ComputeFiniteScalarRange(double* out, const unsigned char* ghosts,
                                unsigned char skip) override {
    return Answer(false, ghosts, out,
                  [&] { return Base::ComputeFiniteScalarRange(out, ghosts, skip); });
  }
  bool ComputeVectorRange(double* out, const unsigned char* ghosts, unsigned char skip) override {
    return Answer(true, ghosts, out, [&] { return Base::ComputeVectorRange(out, ghosts, skip); });
  }
  bool ComputeFiniteVectorRange(double* out, const unsigned char* ghosts,
                                unsigned char skip) override {
    return Answer(true, ghosts, out,
                  [&] { return Base::ComputeFiniteVectorRange(out, ghosts, skip); });
  }

 private:
  template <int kComponents>
  ArrayRanges MeasureAs() {
    RangeMeter<kComponents> meter;
    meter.Add(this->GetPointer(0), this->GetNumberOfTuples());
    return meter.Ranges();
  }

  void Measure() {
    if (std::exchange(measured_at, this->GetMTime()) == this->GetMTime()) return;
    const int components = this->NumberOfComponents;
    own = components == 1 ? MeasureAs<1>() : components == 3 ? MeasureAs<3>() : ArrayRanges();
  }

  [[nodiscard]] std::span<const double> PartOf(const ArrayRanges& ranges, bool of_magnitude) const {
    if (of_magnitude) return std::span(ranges).last(ranges.size() > 2 ? 2 : 0);
    return std::span(ranges).first(std::min<size_t>(2 * this->NumberOfComponents, ranges.size()));
  }

  template <class Scan>
  bool Answer(bool of_magnitude, const unsigned char* ghosts, double* out, const Scan& scan) {
    const std::lock_guard lock(mutex);
    if (ghosts == nullptr) Measure();
    const std::span<const double> known = PartOf(own, of_magnitude);
    if (ghosts == nullptr && !known.empty()) {
      std::ranges::copy(known, out);
    } else if (!scan()) {
      return false;
    }
    Widen(out, PartOf(wider, of_magnitude));
    return true;
  }

  static void Widen(double* range, std::span<const double> known) {
    for (size_t at = 0; at < known.size(); at += 2) {
      if (!std::isfinite(known[at]) || !std::isfinite(known[at + 1])) continue;
      const bool has_own = range[at] <= range[at + 1];
      range[at] = has_own ? std::min(range[at], known[at]) : known[at];
      range[at + 1] = has_own ? std::max(range[at + 1], known[at + 1]) : known[at + 1];
    }
  }
};

template <class Base, class... Others>
vtkSmartPointer<vtkDataArray> RangedAsOneOf(vtkDataArray* plain) {
  if (Base::SafeDownCast(plain) != nullptr) return RangedArray<Base>::Make();
  if constexpr (sizeof...(Others) > 0) return RangedAsOneOf<Others...>(plain);
  return plain;
}

// `plain` itself, if it is of no class that is known.
vtkSmartPointer<vtkDataArray> RangedLike(vtkDataArray* plain) {
  return RangedAsOneOf<vtkDoubleArray, vtkFloatArray, vtkIdTypeArray, vtkIntArray, vtkCharArray,
                       vtkLongArray, vtkLongLongArray, vtkShortArray, vtkSignedCharArray,
                       vtkUnsignedCharArray, vtkUnsignedIntArray, vtkUnsignedLongArray,
                       vtkUnsignedLongLongArray, vtkUnsignedShortArray>(plain);
}

}  // namespace

vtkSmartPointer<vtkDataArray> NewRangedArray(int vtk_type) {
  return RangedLike(vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(vtk_type)));
}

vtkSmartPointer<vtkDataArray> WithWideRanges(vtkDataArray* array, const ArrayRanges& ranges) {
  vtkSmartPointer<vtkDataArray> wide = array;
  if (!ranges.empty()) wide = RangedLike(array);
  if (wide == array) return wide;
  wide->ShallowCopy(array);
  dynamic_cast<KnownRanges&>(*wide).wider = ranges;
  return wide;
}

}  // namespace sluice
