// Zarr's metadata, codecs and shards. Each part of an input is a key, a line break and an object.
#include <filesystem>

#include "Core/Base/Zstd.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {
namespace {

void UseZarrStore(ByteView input) {
  const ScratchFolder folder;
  for (const Bytes& part : SplitParts(input)) {
    const size_t end = AsText(part).find('\n');
    const std::string key(AsText(part).substr(0, end));
    if (end > 40 || key.find("..") != std::string::npos ||
        key.find_first_not_of("./0123456789abcdefghijklmnopqrstuvwxyz") != std::string::npos)
      continue;
    std::error_code failure;
    const std::filesystem::path path = folder.path() + "/" + key;
    std::filesystem::create_directories(path.parent_path(), failure);
    if (!failure && path.has_filename() && !std::filesystem::exists(path))
      folder.Write(key, ByteView(part).subspan(end + 1));
  }
  ReadInPlace({}, {.files = {folder.path()}, .spacing = {2, 2, 2}});
}

Bytes Object(std::string_view key, ByteView object) {
  Bytes part = ToBytes(Text(key, "\n"));
  Append(part, object);
  return part;
}

Bytes Document(std::string_view key, const std::string& json) { return Object(key, AsBytes(json)); }

Bytes SampleOfVersion2(ByteView chunk, ByteView packed, std::string_view compressor) {
  const auto array = [](std::string_view name, std::string_view more) {
    return Text("\"", name, R"(/.zattrs":{"_ARRAY_DIMENSIONS":["y","x"],"scale_factor":0.5},")",
                name, R"(/.zarray":{"zarr_format":2,"shape":[3,4],"chunks":[2,2],)", more, "}");
  };
  const std::string documents =
      Text(R"({"zarr_consolidated_format":1,"metadata":{".zgroup":{"zarr_format":2},)",
           array("u", Text(R"("dtype":"<f4","order":"C","fill_value":"NaN","filters":null,)",
                           R"("compressor":{"id":")", compressor, R"("})")),
           ",",
           array("v", R"("dtype":">i4","order":"F","fill_value":7,"compressor":null,)"
                      R"("filters":[{"id":"shuffle","elementsize":4}])"),
           "}}");
  return JoinParts(
      {Document(".zmetadata", documents), Object("u/0.0", packed), Object("v/0.1", chunk)});
}

Bytes SampleOfVersion3(ByteView chunk, ByteView packed) {
  const auto array = [](std::string_view chunks, const std::string& codecs) {
    return Text(R"({"zarr_format":3,"node_type":"array","shape":[3,4],"data_type":"float32",)",
                R"("fill_value":"NaN","dimension_names":["y","x"],"attributes":{"long_name":"a"},)",
                R"("chunk_key_encoding":{"name":"default","configuration":{"separator":"/"}},)",
                R"("chunk_grid":{"name":"regular","configuration":{"chunk_shape":)", chunks,
                R"(}},"codecs":[)", codecs, "]}");
  };
  const std::string plain = R"({"name":"bytes","configuration":{"endian":"little"}})";
  const std::string turned = Text(R"({"name":"transpose","configuration":{"order":[1,0]}},)", plain,
                                  R"(,{"name":"zstd"})");
  const std::string sharded =
      Text(R"({"name":"sharding_indexed","configuration":{"chunk_shape":[2,2],"codecs":[)", plain,
           R"(],"index_codecs":[)", plain, R"(],"index_location":"end"}})");
  Bytes shard(chunk.begin(), chunk.end());
  AppendValue(shard, std::array<uint64_t, 4>{0, chunk.size(), ~uint64_t{0}, ~uint64_t{0}});
  return JoinParts({Document("zarr.json", R"({"zarr_format":3,"node_type":"group"})"),
                    Document("u/zarr.json", array("[2,2]", turned)), Object("u/c/0/0", packed),
                    Document("v/zarr.json", array("[2,4]", sharded)), Object("v/c/0/0", shard)});
}

std::vector<Bytes> SampleZarrStores() {
  Bytes chunk;
  AppendValue(chunk, std::array{1.F, 2.F, 3.F, 4.F});
  Bytes packed;
  AppendZstd(packed, chunk, 1);
  // Both of these hold the chunk as it is, after a header.
  Bytes blosc;
  AppendValue(blosc, std::array<uint8_t, 16>{2, 1, 2, 4, 16, 0, 0, 0, 16, 0, 0, 0, 32, 0, 0, 0});
  Append(blosc, chunk);
  Bytes zlib;
  AppendValue(zlib, std::array<uint8_t, 7>{0x78, 1, 1, 16, 0, 0xef, 0xff});
  Append(zlib, chunk);
  AppendValue(zlib, std::array<uint8_t, 4>{0x10, 0x83, 0x2, 0x40});
  return {SampleOfVersion2(chunk, packed, "zstd"), SampleOfVersion2(chunk, blosc, "blosc"),
          SampleOfVersion2(chunk, zlib, "zlib"), SampleOfVersion3(chunk, packed)};
}

}  // namespace

FuzzTarget ZarrTarget() { return {"zarr", UseZarrStore, SampleZarrStores}; }

}  // namespace sluice
