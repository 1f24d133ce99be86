#include "Core/Sources/Blocklets/StoredField.h"

#include "Core/Sources/Blocklets/StoredRanges.h"

namespace sluice {
namespace {

struct KeptValue {
  Bytes bytes;

  [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(bytes); }
};

}  // namespace

StoredField::StoredField(Job& job, Origin origin, const StoreKind& kind)
    : origin_(std::move(origin)),
      store_(job, *origin_.files, {origin_.path, kind}),
      schema_(DecodeSchema(store_.manifest().metadata, origin_.path)) {
  store_.CheckSteps(schema_.catalog.StepCount());
}

Bytes StoredField::ReadPreview(const ArrayAt& which, const Box& samples) const {
  const Bytes value = RequireValue(PreviewKey(StepOfPages(*this, which), which.zone, which.array));
  Bytes scratch;
  const ByteView preview =
      DecodeValue(value, ShapeOf(catalog().arrays[which.array], samples), scratch);
  return {preview.begin(), preview.end()};
}

ArrayRanges StoredField::RangesAt(uint32_t step, uint32_t array) const {
  const auto schema = SchemaAt(step);
  const size_t place = schema->PlaceOf(array);
  return place < schema->ranges.size() ? schema->ranges[place] : ArrayRanges();
}

std::shared_ptr<const RangeIndex> StoredField::RangesOfPages(const ArrayAt& which,
                                                             int component) const {
  const ArrayInfo array = catalog().AtOneLevel(catalog().arrays[which.array]);
  if (SchemaAt(which.step)->tolerances.empty() || !HasStoredRanges(array)) return nullptr;
  return ReadRanges(which, array, component, name(), [this](const Key& key) {
    const auto load = [&] { return std::make_shared<KeptValue>(KeptValue{RequireValue(key)}); };
    const FileId file = store_.manifest().steps.at(key.step).file;
    return store_.files().indexes().Get<KeptValue>({file, HashOf(key)}, load)->bytes;
  });
}

void StoredField::ReadFromTables(std::span<const Key> keys, const Deliver& deliver) const {
  size_t found = 0;
  Bytes scratch;
  store_.GetMany(keys, [&](size_t at, ByteView value) {
    const ArrayInfo& array = catalog().Array(keys[at].array);
    const Box samples = catalog().Page(keys[at].zone, keys[at].array, keys[at].page);
    deliver(at, DecodeValue(value, ShapeOf(array, samples), scratch));
    ++found;
  });
  if (found != keys.size()) throw CorruptData(name(), "a page is missing from its tables");
}

std::vector<FieldValue> StoredField::FieldDataAt(uint32_t step) const {
  if (!SchemaAt(step)->has_field_data) return {};
  return DecodeFieldData(RequireValue(FieldDataKey(step)), name());
}

SourceCounts StoredField::counts() const {
  const ReadCounts counts = store_.files().counts();
  return {.origin_reads = counts.reads, .origin_bytes = counts.bytes};
}

// A step file is never changed, and names every table of its step.
uint64_t StoredField::VersionOf(uint32_t step) const {
  const StepRef& ref = store_.manifest().steps.at(step);
  return Mix(HashOf(ref.file)) ^ ref.checksum;
}

std::string StoredField::HintFolder() const {
  return IsRemote() ? "" : store_.files().paths().folder();
}

int64_t StoredField::ReserveMemory(int64_t index_bytes, int64_t /*budget_bytes*/) {
  store_.files().indexes().SetCapacity(index_bytes);
  store_.files().indexes().TakePeak();
  return index_bytes;
}

std::shared_ptr<const StepSchema> StoredField::SchemaAt(uint32_t step) const {
  return step_schemas_.Get<StepSchema>(step, [&] {
    return std::make_shared<StepSchema>(
        DecodeStepSchema(store_.Step(step)->metadata, step, schema_, name()));
  });
}

Bytes StoredField::RequireValue(const Key& key) const {
  const StepRef& ref = store_.manifest().steps.at(key.step);
  return store_.files().Cached(ref.file, ref.checksum ^ HashOf(key), [&] {
    std::optional<Bytes> value = store_.Get(key);
    if (!value) throw CorruptData(name(), Text("part of step ", key.step, " is missing"));
    return std::move(*value);
  });
}

ByteView StoredField::DecodeValue(ByteView value, const PageShape& shape, Bytes& scratch) const {
  try {
    return DecodePage(value, shape, scratch);
  } catch (const Error& failure) {
    throw CorruptData(name(), failure.what());
  }
}

}  // namespace sluice
