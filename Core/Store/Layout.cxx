#include "Core/Store/Layout.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "Core/Store/Store.pb.h"

namespace sluice {
namespace {

constexpr size_t kHexDigits = 16;

void Write(const FileId& id, proto::FileId& out) {
  out.set_commit(id.commit);
  out.set_rank(id.rank);
  out.set_serial(id.serial);
}

void Write(const Key& key, proto::TableKey& out) {
  out.set_zone(key.zone);
  out.set_array(key.array);
  out.set_blocklet(key.page);
}

FileId Read(const proto::FileId& id) { return {id.commit(), id.rank(), id.serial()}; }

Key Read(uint32_t step, const proto::TableKey& key) {
  return {step, key.zone(), key.array(), key.blocklet()};
}

template <class Message>
Message Parse(const SealedFormat& format, ByteView sealed, const std::string& path) {
  const ByteView payload = Unseal(format, sealed, path);
  Message message;
  if (!message.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
    throw CorruptData(path, "its contents cannot be parsed");
  }
  return message;
}

std::string Hex(uint64_t number) {
  std::array<char, kHexDigits> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr;
  const std::string text(digits.cbegin(), end);
  return std::string(kHexDigits - text.size(), '0') + text;
}

std::string Stem(const FileId& id) { return Text(Hex(id.commit), "-", id.rank, "-", id.serial); }

}  // namespace

Bytes EncodeManifest(const StoreKind& kind, const Manifest& manifest) {
  proto::Manifest message;
  message.set_commit(manifest.commit);
  message.set_metadata(manifest.metadata);
  message.set_checkpoint_key(manifest.checkpoint_key);
  for (const auto& [number, ref] : manifest.steps) {
    proto::Manifest::Step& step = *message.add_steps();
    step.set_number(number);
    step.set_checksum(ref.checksum);
    Write(ref.file, *step.mutable_file());
  }
  return Seal(kind.manifest, message.SerializeAsString());
}

Manifest DecodeManifest(const StoreKind& kind, ByteView sealed, const std::string& path) {
  const auto message = Parse<proto::Manifest>(kind.manifest, sealed, path);
  Manifest manifest{message.commit(), {}, message.metadata(), message.checkpoint_key()};
  for (const auto& step : message.steps()) {
    manifest.steps[step.number()] = {Read(step.file()), step.checksum()};
  }
  return manifest;
}

Bytes EncodeStep(const StepContents& contents) {
  proto::StepFile message;
  message.set_metadata(contents.metadata);
  message.set_bulk_commit(contents.bulk_commit);
  message.set_bulk_files(contents.bulk_files);
  for (const TableInfo& info : contents.tables) {
    proto::Table& table = *message.add_tables();
    Write(info.file, *table.mutable_file());
    table.set_file_bytes(info.file_bytes);
    table.set_first_blocklet(info.first_blocklet);
    table.set_last_blocklet(info.last_blocklet);
    Write(info.first_key, *table.mutable_first_key());
    Write(info.last_key, *table.mutable_last_key());
    table.set_blocks(info.blocks);
    table.set_directory_checksum(info.directory_checksum);
  }
  return Seal(kStepFormat, message.SerializeAsString());
}

StepContents DecodeStep(uint32_t step, ByteView sealed, const std::string& path) {
  const auto message = Parse<proto::StepFile>(kStepFormat, sealed, path);
  StepContents contents{{}, message.metadata(), message.bulk_commit(), message.bulk_files()};
  if (contents.bulk_files > kMaxBulkFiles) throw CorruptData(path, "it lists too many files");
  for (const proto::Table& table : message.tables()) {
    if (table.blocks() == 0 || table.blocks() > kMaxBlocksPerTable ||
        table.file_bytes() < kFileHeaderBytes + table.blocks() * sizeof(BlockInfo)) {
      throw CorruptData(path, "it lists a table of an impossible size");
    }
    contents.tables.push_back({Read(table.file()), table.file_bytes(), table.first_blocklet(),
                               table.last_blocklet(), Read(step, table.first_key()),
                               Read(step, table.last_key()), table.blocks(),
                               table.directory_checksum()});
  }
  return contents;
}

uint64_t SealChecksum(ByteView sealed) {
  return ByteReader(sealed.last(sizeof(uint64_t))).Value<uint64_t>();
}

StorePaths::StorePaths(std::string manifest, const StoreKind& kind)
    : manifest_(std::move(manifest)), kind_(&kind), folder_(manifest_) {
  // Another ending is kept whole, so that "run" and "run.blocklets" never share a folder.
  if (manifest_.ends_with(Text(".", kind.extension))) {
    folder_[folder_.size() - kind.extension.size() - 1] = '_';
  } else {
    folder_ += "_data";
  }
}

std::string StorePaths::Parent() const {
  return std::filesystem::path(manifest_).parent_path().string();
}

std::string StorePaths::Table(const FileId& id) const { return Inside(Stem(id) + ".table"); }
std::string StorePaths::Step(const FileId& id) const { return Inside(Stem(id) + ".step"); }
std::string StorePaths::Bulk(uint64_t commit, uint32_t step, uint32_t file) const {
  return Inside(Text(Hex(commit), "-", step, "-", file, kind_->bulk_ending));
}
std::string StorePaths::Snapshot(uint64_t commit) const {
  return Inside(Hex(commit) + ".snapshot");
}
std::string StorePaths::WriterLock() const { return Inside("writer.lock"); }

std::string StorePaths::PendingManifest(uint64_t commit) const {
  return Inside(Hex(commit) + ".pending");
}

std::optional<uint64_t> StorePaths::CommitOf(const std::string& name) const {
  const size_t dot = name.find('.');
  if (dot == std::string::npos || dot < kHexDigits) return std::nullopt;
  uint64_t commit = 0;
  std::from_chars(name.data(), name.data() + kHexDigits, commit, 16);
  if (!name.starts_with(Hex(commit))) return std::nullopt;

  const std::string middle = name.substr(kHexDigits, dot - kHexDigits);
  const std::string ending = name.substr(dot);
  const bool numbered = std::ranges::count(middle, '-') == 2 &&
                        middle.find_first_not_of("-0123456789") == std::string::npos;
  const bool ours = middle.empty() ? ending == ".snapshot" || ending == ".pending"
                                   : numbered && (ending == ".table" || ending == ".step" ||
                                                  ending == kind_->bulk_ending);
  return ours ? std::optional(commit) : std::nullopt;
}

}  // namespace sluice
