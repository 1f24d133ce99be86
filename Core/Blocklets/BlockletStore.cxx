#include "Core/Blocklets/BlockletStore.h"

namespace sluice {

BlockletStore::BlockletStore(Job& job, Origin origin)
    : files_(std::move(origin.files)),
      path_(std::move(origin.path)),
      store_(job, *files_, {path_, kBlockletKind}),
      schema_(DecodeSchema(store_.manifest().metadata, path_)) {
  store_.CheckSteps(catalog().StepCount());
}

Bytes BlockletStore::ReadPreview(const ArrayAt& which, const Box& samples) const {
  const Bytes value = Require(PreviewKey(StepOfPages(*this, which), which.zone, which.array));
  Bytes scratch;
  const ByteView preview = Decode(value, ShapeOf(catalog().arrays[which.array], samples), scratch);
  return {preview.begin(), preview.end()};
}

std::vector<FieldValue> BlockletStore::FieldDataAt(uint32_t step) const {
  if (!SchemaAt(step)->has_field_data) return {};
  return DecodeFieldData(Require(FieldDataKey(step)), path_);
}

SourceCounts BlockletStore::counts() const {
  const ReadCounts counts = store_.files().counts();
  return {.origin_reads = counts.reads, .origin_bytes = counts.bytes};
}

void BlockletStore::Read(std::span<const Key> keys, const Deliver& deliver) {
  size_t found = 0;
  Bytes scratch;
  store_.GetMany(keys, [&](size_t at, ByteView value) {
    const ArrayInfo& array = catalog().Array(keys[at].array);
    const Box samples = catalog().Page(keys[at].zone, keys[at].array, keys[at].blocklet);
    deliver(at, Decode(value, ShapeOf(array, samples), scratch));
    ++found;
  });
  if (found != keys.size()) throw CorruptData(path_, "a page is missing from its tables");
}

// A step file is never changed, and names every table of its step.
uint64_t BlockletStore::VersionOf(uint32_t step) const {
  const StepRef& ref = store_.manifest().steps.at(step);
  return Mix(HashOf(ref.file)) ^ ref.checksum;
}

std::string BlockletStore::HintFolder() const {
  return IsRemote() ? "" : store_.files().paths().folder();
}

int64_t BlockletStore::PreviewBytes(uint32_t array) const {
  int64_t points = 0;
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    const Index3& size = schema_.preview_points[zone];
    if (size != catalog().grid(zone).points) points += Box{{}, size}.Count();
  }
  return points * catalog().arrays[array].TupleBytes();
}

int64_t BlockletStore::LimitIndexes(int64_t bytes) {
  store_.files().indexes().SetCapacity(bytes);
  store_.files().indexes().TakePeak();
  return bytes;
}

std::shared_ptr<const StepSchema> BlockletStore::SchemaAt(uint32_t step) const {
  return step_schemas_.Get<StepSchema>(step, [&] {
    return std::make_shared<StepSchema>(
        DecodeStepSchema(store_.Step(step)->metadata, step, schema_, path_));
  });
}

Bytes BlockletStore::Require(const Key& key) const {
  const StepRef& ref = store_.manifest().steps.at(key.step);
  return store_.files().Cached(ref.file, ref.checksum ^ HashOf(key), [&] {
    std::optional<Bytes> value = store_.Get(key);
    if (!value) throw CorruptData(path_, Text("part of step ", key.step, " is missing"));
    return std::move(*value);
  });
}

ByteView BlockletStore::Decode(ByteView value, const PageShape& shape, Bytes& scratch) const {
  try {
    return DecodePage(value, shape, scratch);
  } catch (const Error& failure) {
    throw CorruptData(path_, failure.what());
  }
}

}  // namespace sluice
