#include "Core/Sources/InPlace/Zarr/ZarrMetadata.h"

#include <json/json.h>

#include <numeric>

#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Base/Words.h"
#include "Core/Grid/Vec3.h"

namespace sluice {
namespace {

constexpr uint64_t kMaxDocumentBytes = 64 * kMiB;
constexpr Json::ArrayIndex kMaxRank = 16;
constexpr int64_t kMaxLength = int64_t{1} << 40;
constexpr double kMaxChunkBytes = 2047.0 * kMiB;
constexpr double kMaxChunksPerShard = 1 << 22;

// JsonCpp throws for a value of the wrong kind, and so do these.
std::vector<int64_t> LengthsOf(const Json::Value& list, int64_t least) {
  if (!list.isArray() || list.size() > kMaxRank) throw Error("a shape is no short list");
  std::vector<int64_t> lengths;
  for (const Json::Value& length : list) {
    lengths.push_back(length.asInt64());
    if (lengths.back() < least || lengths.back() > kMaxLength)
      throw Error("a shape has the length ", lengths.back());
  }
  return lengths;
}

double ProductOf(const std::vector<int64_t>& lengths) {
  double product = 1;
  for (const int64_t length : lengths) product *= static_cast<double>(length);
  return product;
}

void AddAttributes(const Json::Value& given, Variable& variable) {
  for (const std::string& name : given.getMemberNames()) {
    const Json::Value& value = given[name];
    Attribute& attribute = variable.attributes[name];
    if (value.isString()) attribute.text = value.asString();
    const auto add = [&](const Json::Value& one) {
      if (one.isNumeric() || one.isBool()) attribute.numbers.push_back(one.asDouble());
      // An integer's valid range is then that of the stored numbers.
      if (one.type() == Json::intValue || one.type() == Json::uintValue)
        attribute.type = ScalarType::kInt64;
    };
    add(value);
    if (value.isArray()) std::for_each(value.begin(), value.end(), add);
  }
}

void NameDimensions(const Json::Value& names, Variable& variable) {
  for (Json::ArrayIndex at = 0; at < variable.shape.size(); ++at) {
    const bool is_named = names.size() == variable.shape.size() && names[at].isString();
    variable.dimensions.push_back(is_named ? names[at].asString()
                                           : Text("dim_", at, "_of_", variable.shape[at]));
  }
}

void SetFill(const Json::Value& given, ZarrArray& array) {
  WithScalarType(array.variable.type, [&]<class T>(T fill) {
    if constexpr (std::is_floating_point_v<T>) {
      const std::string text = given.isString() ? given.asString() : "";
      fill = static_cast<T>(!given.isString()            ? given.asDouble()
                            : text.ends_with("Infinity") ? (text[0] == '-' ? -kInfinity : kInfinity)
                                                         : kNaN);
    } else if (!given.isString()) {
      fill =
          std::is_signed_v<T> ? static_cast<T>(given.asInt64()) : static_cast<T>(given.asUInt64());
    }
    AppendValue(array.fill, fill);
  });
}

void Refuse(ZarrArray& array, const std::string& codec) {
  array.variable.fault = Text("it is encoded with ", Quoted(codec), ", and only Blosc, zstd, gzip ",
                              "and zlib are read");
}

// Adds a codec that works on bytes, by its name in either version of Zarr.
void AddByteCodec(std::string name, const Json::Value& settings, ZarrCodecs& codecs,
                  ZarrArray& array) {
  if (name.starts_with("numcodecs.")) name.erase(0, name.find('.') + 1);
  const bool is_plain = codecs.compressor == ZarrCompressor::kNone && !codecs.has_checksum;
  if (name == "bitround") return;
  if (name == "crc32c" && !codecs.has_checksum) {
    codecs.has_checksum = true;
  } else if (name == "shuffle" && is_plain && codecs.shuffled_bytes == 0) {
    codecs.shuffled_bytes = settings.get("elementsize", 4).asInt();
  } else if (is_plain && (name == "blosc" || name == "zstd" || name == "gzip" || name == "zlib")) {
    codecs.compressor = name == "blosc"  ? ZarrCompressor::kBlosc
                        : name == "zstd" ? ZarrCompressor::kZstd
                                         : ZarrCompressor::kDeflate;
  } else {
    Refuse(array, name);
  }
}

std::vector<int> InOrder(size_t rank) {
  std::vector<int> order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

void SetType(const std::string& name, Variable& variable) {
  variable.type = ScalarType::kUInt8;
  variable.is_numeric = name == "bool";
  for (uint32_t number = 1; IsScalarType(number); ++number) {
    if (name != NameOf(static_cast<ScalarType>(number))) continue;
    variable.type = static_cast<ScalarType>(number);
    variable.is_numeric = true;
  }
}

// Text of a fixed length gets a dimension for its letters, as NetCDF gives it.
void AddLetters(int64_t letters, ZarrArray& array) {
  if (letters < 1 || letters > 256) return;
  array.is_text = true;
  array.variable.dimensions.push_back(Text("string", letters));
  array.variable.shape.push_back(letters);
  array.variable.chunk.push_back(letters);
  array.codecs.order.push_back(static_cast<int>(array.codecs.order.size()));
  if (!array.chunks_per_shard.empty()) array.chunks_per_shard.push_back(1);
}

ZarrArray ArrayOfVersion2(const std::string& name, const Json::Value& header,
                          const Json::Value& attributes) {
  ZarrArray array;
  Variable& variable = array.variable;
  variable.name = name;
  variable.shape = LengthsOf(header["shape"], 0);
  variable.chunk = LengthsOf(header["chunks"], 1);
  AddAttributes(attributes, variable);
  NameDimensions(attributes["_ARRAY_DIMENSIONS"], variable);
  const std::string type = header["dtype"].isString() ? header["dtype"].asString() + "  " : "|V ";
  const auto bytes =
      static_cast<int64_t>(std::clamp(ParseNumber(type.substr(2)).value_or(0), 0.0, 1e6));
  const char kind = type[1];
  SetType(kind == 'b' ? "bool"
                      : Text(kind == 'f'   ? "float"
                             : kind == 'i' ? "int"
                             : kind == 'u' ? "uint"
                                           : "",
                             8 * bytes),
          variable);
  array.codecs = {InOrder(variable.shape.size()), type[0] == '>'};
  if (header["order"].asString() == "F") std::ranges::reverse(array.codecs.order);
  for (const Json::Value& filter : header["filters"])
    AddByteCodec(filter["id"].asString(), filter, array.codecs, array);
  if (const Json::Value& compressor = header["compressor"]; !compressor.isNull())
    AddByteCodec(compressor["id"].asString(), compressor, array.codecs, array);
  array.separator = header["dimension_separator"].asString() == "/" ? '/' : '.';
  SetFill(variable.is_numeric ? header["fill_value"] : Json::Value(), array);
  // In version 2, xarray keeps the _FillValue as the array's fill_value.
  if (variable.is_numeric && kind != 'b' && header["fill_value"].isNumeric())
    variable.attributes.try_emplace(
        "_FillValue", Attribute{{}, {header["fill_value"].asDouble()}, variable.type});
  if (kind == 'S') AddLetters(bytes, array);
  return array;
}

ZarrCodecs CodecsOfVersion3(const Json::Value& list, size_t rank, ZarrArray& array) {
  ZarrCodecs codecs{InOrder(rank)};
  for (const Json::Value& codec : list) {
    const std::string name = codec.isString() ? codec.asString() : codec["name"].asString();
    const Json::Value& settings =
        codec.isString() ? Json::Value::nullSingleton() : codec["configuration"];
    if (name == "bytes") {
      codecs.is_big_endian = settings["endian"].asString() == "big";
    } else if (name == "transpose") {
      const std::vector<int64_t> order = LengthsOf(settings["order"], 0);
      if (!std::ranges::is_permutation(order, InOrder(rank)))
        throw Error("a transposition has no order");
      const std::vector<int> earlier = codecs.order;
      for (size_t at = 0; at < rank; ++at) codecs.order[at] = earlier[order[at]];
    } else {
      AddByteCodec(name, settings, codecs, array);
    }
  }
  return codecs;
}

void AddShards(const Json::Value& settings, ZarrArray& array) {
  std::vector<int64_t>& chunk = array.variable.chunk;
  array.chunks_per_shard = std::exchange(chunk, LengthsOf(settings["chunk_shape"], 1));
  if (chunk.size() != array.chunks_per_shard.size())
    throw Error("its shards have other dimensions");
  for (size_t at = 0; at < chunk.size(); ++at) {
    if (array.chunks_per_shard[at] % chunk[at] != 0) throw Error("its shards hold no whole chunks");
    array.chunks_per_shard[at] /= chunk[at];
  }
  array.codecs = CodecsOfVersion3(settings["codecs"], chunk.size(), array);
  array.index_codecs = CodecsOfVersion3(settings["index_codecs"], chunk.size() + 1, array);
  array.is_index_first = settings["index_location"].asString() == "start";
  if (array.index_codecs.compressor != ZarrCompressor::kNone ||
      !std::ranges::is_sorted(array.index_codecs.order) ||
      ProductOf(array.chunks_per_shard) > kMaxChunksPerShard)
    array.variable.fault =
        Text("its shards need a plain index, of at most ", kMaxChunksPerShard, " chunks");
}

// In this version, xarray writes a float's _FillValue as the Base64 of a little-endian double.
void DecodeFillValue(Variable& variable) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string text = variable["_FillValue"].text;
  if (text.size() != 12 || text.find_first_not_of(kDigits) != 11) return;
  uint64_t bits = 0;
  for (size_t bit = 0; bit < 64; ++bit)
    bits |= uint64_t{kDigits.find(text[bit / 6]) >> (5 - bit % 6) & 1} << (bit ^ 7);
  variable.attributes["_FillValue"] = {{}, {std::bit_cast<double>(bits)}, variable.type};
}

ZarrArray ArrayOfVersion3(const std::string& name, const Json::Value& header) {
  ZarrArray array;
  Variable& variable = array.variable;
  variable.name = name;
  variable.shape = LengthsOf(header["shape"], 0);
  if (header["chunk_grid"]["name"].asString() != "regular")
    throw Error("its chunks are not regular");
  variable.chunk = LengthsOf(header["chunk_grid"]["configuration"]["chunk_shape"], 1);
  AddAttributes(header["attributes"], variable);
  DecodeFillValue(variable);
  NameDimensions(header["dimension_names"], variable);
  const Json::Value& type = header["data_type"];
  SetType(type.isString() ? type.asString() : "", variable);
  SetFill(variable.is_numeric ? header["fill_value"] : Json::Value(), array);
  const Json::Value& keys = header["chunk_key_encoding"];
  const bool is_old = keys["name"].asString() == "v2";
  array.separator =
      keys["configuration"].get("separator", is_old ? "." : "/").asString() == "." ? '.' : '/';
  array.prefix = is_old ? "" : "c";
  const Json::Value& codecs = header["codecs"];
  if (codecs.size() == 1 && codecs[0].isObject() &&
      codecs[0]["name"].asString() == "sharding_indexed") {
    AddShards(codecs[0]["configuration"], array);
  } else {
    array.codecs = CodecsOfVersion3(codecs, variable.shape.size(), array);
  }
  if (!header["storage_transformers"].empty()) Refuse(array, "storage_transformers");
  if (type.isObject() && type["name"].asString() == "null_terminated_bytes")
    AddLetters(type["configuration"]["length_bytes"].asInt64(), array);
  return array;
}

class ZarrDocuments {
 public:
  explicit ZarrDocuments(ObjectStore& store) : store_(store) {}

  ZarrMetadata Read() && {
    try {
      if (const Json::Value root = Document("zarr.json"); !root.isNull()) {
        ReadVersion3(root);
      } else {
        ReadVersion2();
      }
    } catch (const Json::Exception& failure) {
      Fail(failure.what());
    }
    return std::move(found_);
  }

 private:
  [[noreturn]] void Fail(std::string_view cause) const {
    std::string line;
    for (const std::string& word : SplitWords(cause)) line += Text(line.empty() ? "" : " ", word);
    while (line.ends_with('.')) line.pop_back();
    throw CorruptData(Text(store_.name(), "/", place_), line);
  }

  // Null if there is none. Python writes NaN as it is, which is no JSON.
  Json::Value Document(const std::string& key) {
    const auto part = store_.Fetch(key, 0, kMaxDocumentBytes)();
    if (!part) return {};
    place_ = key;
    if (part->bytes.size() == kMaxDocumentBytes) Fail("it is over 64 MiB long");
    found_.checksum = Checksum(part->bytes, Checksum(AsBytes(part->edition), found_.checksum));
    Json::CharReaderBuilder builder;
    builder["allowSpecialFloats"] = true;
    builder["stackLimit"] = 64;
    const std::string_view text = AsText(part->bytes);
    Json::Value value;
    std::string fault;
    const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
    if (!reader->parse(text.data(), text.data() + text.size(), &value, &fault)) Fail(fault);
    if (!value.isObject()) Fail("it holds no JSON object");
    return value;
  }

  // Skips names with a slash, which are in a subgroup, and those that start with a dot, which are
  // not arrays.
  template <class Make>
  void Add(const std::string& name, const Make& make) {
    if (name.empty() || name[0] == '.' ||
        name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
      return;
    if (found_.arrays.size() == kMaxVariables) Fail(Text("it has over ", kMaxVariables, " arrays"));
    ZarrArray array;
    try {
      array = make();
    } catch (const Error& failure) {
      Fail(Text("for ", Quoted(name), ", ", failure.what()));
    }
    Variable& variable = array.variable;
    if (variable.chunk.size() != variable.shape.size())
      Fail(Text("the chunks of ", Quoted(name), " have other dimensions than it has"));
    variable.is_filtered = true;
    if (ProductOf(variable.chunk) * static_cast<double>(SizeOf(variable.type)) >
        std::min(kMaxChunkBytes, static_cast<double>(MemoryLimitBytes()) / 4))
      variable.fault = "its chunks are of over 2 GiB, or too large for this process's memory";
    if (variable.is_numeric || array.is_text) found_.arrays[name] = std::move(array);
  }

  [[nodiscard]] std::vector<std::string> Members() const {
    if (!store_.IsRemote()) return store_.List();
    throw Error(Quoted(store_.name()), " has no consolidated metadata, and a server does not list ",
                "its arrays. Run zarr.consolidate_metadata on the store.");
  }

  [[noreturn]] void RefuseOneArray() const {
    throw Error(Quoted(store_.name()), " is one Zarr array. Give FileName the group that has it, ",
                "with its coordinates.");
  }

  void ReadVersion3(const Json::Value& root) {
    if (root["node_type"].asString() == "array") RefuseOneArray();
    AddAttributes(root["attributes"], found_.group);
    const Json::Value& all = root["consolidated_metadata"]["metadata"];
    for (const std::string& name : all.empty() ? Members() : all.getMemberNames()) {
      const Json::Value header = all.empty() ? Document(name + "/zarr.json") : all[name];
      if (header["node_type"].asString() == "array")
        Add(name, [&] { return ArrayOfVersion3(name, header); });
    }
  }

  void ReadVersion2() {
    const Json::Value all = Document(".zmetadata")["metadata"];
    const auto document = [&](const std::string& key) {
      return all.isNull() ? Document(key) : all[key];
    };
    if (all.isNull() && Document(".zgroup").isNull()) {
      if (!Document(".zarray").isNull()) RefuseOneArray();
      throw Error(
          Quoted(store_.name()), store_.IsRemote() ? " is a URL" : " is a folder",
          ", and has no zarr.json or .zgroup, so it is no Zarr store. Other files are read ",
          "in place only from their own paths.");
    }
    AddAttributes(document(".zattrs"), found_.group);
    for (const std::string& key : all.isNull() ? Members() : all.getMemberNames()) {
      if (!all.isNull() && !key.ends_with("/.zarray")) continue;
      const std::string name = key.substr(0, key.rfind('/'));
      const Json::Value header = document(name + "/.zarray");
      if (header.isNull()) continue;
      const Json::Value attributes = document(name + "/.zattrs");
      Add(name, [&] { return ArrayOfVersion2(name, header, attributes); });
    }
  }

  ObjectStore& store_;
  ZarrMetadata found_;
  std::string place_;  // The document that was read last.
};

}  // namespace

ZarrMetadata ReadZarrMetadata(ObjectStore& store) { return ZarrDocuments(store).Read(); }

}  // namespace sluice
