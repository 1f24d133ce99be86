#include "Core/Pipeline/Views/WideRanges.h"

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

namespace sluice {
namespace {

// It declares no VTK type of its own, so to VTK it is a Base, and NewInstance gives a plain one.
template <class Base>
class WideRangeArray final : public Base {
 public:
  static vtkSmartPointer<vtkDataArray> Sharing(vtkDataArray* array, const ArrayRanges& ranges) {
    auto wide = vtkSmartPointer<WideRangeArray>::Take(new WideRangeArray);
    wide->InitializeObjectBase();
    wide->ShallowCopy(array);
    wide->ranges_ = ranges;
    return wide;
  }

 protected:
  using Base::ComputeFiniteScalarRange;
  using Base::ComputeFiniteVectorRange;
  using Base::ComputeScalarRange;
  using Base::ComputeVectorRange;

  bool ComputeScalarRange(double* out, const unsigned char* ghosts, unsigned char skip) override {
    return Base::ComputeScalarRange(out, ghosts, skip) && Widen(out, OfComponents());
  }
  bool ComputeFiniteScalarRange(double* out, const unsigned char* ghosts,
                                unsigned char skip) override {
    return Base::ComputeFiniteScalarRange(out, ghosts, skip) && Widen(out, OfComponents());
  }
  bool ComputeVectorRange(double* out, const unsigned char* ghosts, unsigned char skip) override {
    return Base::ComputeVectorRange(out, ghosts, skip) && Widen(out, OfMagnitude());
  }
  bool ComputeFiniteVectorRange(double* out, const unsigned char* ghosts,
                                unsigned char skip) override {
    return Base::ComputeFiniteVectorRange(out, ghosts, skip) && Widen(out, OfMagnitude());
  }

 private:
  [[nodiscard]] std::span<const double> OfComponents() const {
    const size_t count = 2 * static_cast<size_t>(this->NumberOfComponents);
    return std::span(ranges_).first(std::min(count, ranges_.size()));
  }
  [[nodiscard]] std::span<const double> OfMagnitude() const {
    return std::span(ranges_).last(ranges_.size() > 2 ? 2 : 0);
  }

  static bool Widen(double* own, std::span<const double> known) {
    for (size_t at = 0; at < known.size(); at += 2) {
      if (!std::isfinite(known[at]) || !std::isfinite(known[at + 1])) continue;
      const bool has_own = own[at] <= own[at + 1];
      own[at] = has_own ? std::min(own[at], known[at]) : known[at];
      own[at + 1] = has_own ? std::max(own[at + 1], known[at + 1]) : known[at + 1];
    }
    return true;
  }

  ArrayRanges ranges_;
};

template <class Base, class... Others>
vtkSmartPointer<vtkDataArray> WidenAsOneOf(vtkDataArray* array, const ArrayRanges& ranges) {
  if (Base::SafeDownCast(array) != nullptr) return WideRangeArray<Base>::Sharing(array, ranges);
  if constexpr (sizeof...(Others) > 0) return WidenAsOneOf<Others...>(array, ranges);
  return array;
}

}  // namespace

vtkSmartPointer<vtkDataArray> WithWideRanges(vtkDataArray* array, const ArrayRanges& ranges) {
  if (ranges.empty()) return array;
  return WidenAsOneOf<vtkCharArray, vtkDoubleArray, vtkFloatArray, vtkIdTypeArray, vtkIntArray,
                      vtkLongArray, vtkLongLongArray, vtkShortArray, vtkSignedCharArray,
                      vtkUnsignedCharArray, vtkUnsignedIntArray, vtkUnsignedLongArray,
                      vtkUnsignedLongLongArray, vtkUnsignedShortArray>(array, ranges);
}

}  // namespace sluice
