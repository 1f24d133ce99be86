// How a field's description, previews and field data are filed in a key-value store.
#pragma once

#include "Core/Codec/PageCodec.h"
#include "Core/Grid/ArrayRanges.h"
#include "Core/Paging/PagedField.h"

namespace sluice {

inline constexpr int64_t kMaxBlockletCells = 256;

// Previews and field data are filed under zone numbers that no grid has.
inline Key PreviewKey(uint32_t step, uint32_t zone, uint32_t array) {
  return {step, 0xfffffffe, array, zone};
}
inline Key FieldDataKey(uint32_t step) { return {step, 0xffffffff, 0, 0}; }

struct Schema {
  Catalog catalog;
  std::vector<Index3> preview_points;  // For each zone; its own size if it needs no preview.
  std::vector<ArrayRanges> ranges{};   // Over all steps. For each array, or for none.
};

struct StepSchema : StepFacts {
  bool has_field_data = false;
  std::vector<ArrayRanges> ranges;  // For each of `arrays`, or for none.
  std::vector<double> tolerances;   // Likewise.

  // The place of one of the catalog's arrays in those lists, or else their end.
  [[nodiscard]] size_t PlaceOf(uint32_t array) const {
    return std::ranges::find(arrays, array) - arrays.begin();
  }
  [[nodiscard]] static int64_t Charge() { return 1; }
};

inline PageShape ShapeOf(const ArrayInfo& array, const Box& samples) {
  return {samples.Sizes(), array.type, array.components};
}

// Throws Error if a page of `array` would be past the limits.
void CheckPageSize(const Catalog& catalog, const ArrayInfo& array);

// The decoders throw CorruptData, naming `path`, for anything that could not have been written.
std::string EncodeSchema(const Schema& schema);
Schema DecodeSchema(const std::string& encoded, const std::string& path);
std::string EncodeStepSchema(const StepSchema& step);
StepSchema DecodeStepSchema(const std::string& encoded, uint32_t step, const Schema& schema,
                            const std::string& path);
std::string EncodeFieldData(const std::vector<FieldValue>& values);
std::vector<FieldValue> DecodeFieldData(ByteView encoded, const std::string& path);

}  // namespace sluice
