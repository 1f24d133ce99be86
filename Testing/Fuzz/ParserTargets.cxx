// The codecs, the caches, and users' text.
#include <unistd.h>

#include "Core/Base/Calendar.h"
#include "Core/Base/Environment.h"
#include "Core/Base/Units.h"
#include "Core/Caching/HintFile.h"
#include "Core/Caching/LocalTier.h"
#include "Core/Caching/RedisTier.h"
#include "Core/Codec/PatchCodec.h"
#include "Core/Remote/ContentRange.h"
#include "Core/Remote/Url.h"
#include "Core/Sources/InPlace/Bov/BovHeader.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/SampleBlobs.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {
namespace {

PatchShape ShapeFrom(ByteView five) {
  ByteReader reader(five);
  PatchShape shape;
  for (int64_t& size : shape.size) size = 1 + reader.Value<uint8_t>() % 12;
  shape.components = 1 + reader.Value<uint8_t>() % 3;
  shape.type = std::array{ScalarType::kFloat32, ScalarType::kFloat64,
                          ScalarType::kUInt8}[reader.Value<uint8_t>() % 3];
  shape.strides = {{4, 4, 2}, {2, 2, 2}, {1, 1, 1}};
  return shape;
}

// The parts are a shape, and then a page or the levels of a patch.
void Decode(ByteView input) {
  const std::vector<Bytes> parts = SplitParts(input);
  if (parts.size() < 2 || parts.size() > 4) throw Error("wrong number of parts");
  const PatchShape shape = ShapeFrom(parts[0]);
  Bytes scratch;
  if (parts.size() == 2) return void(DecodePage(parts[1], shape, scratch));
  DecodePatch(std::vector<ByteView>(parts.begin() + 1, parts.end()), shape);
}

std::vector<Bytes> EncodedSamples() {
  std::vector<Bytes> seeds;
  for (const char* text : {"\x07\x08\x05\x00\x00", "\x04\x09\x00\x01\x01"}) {
    const Bytes five = ToBytes({text, 5});
    const PatchShape shape = ShapeFrom(five);
    Bytes tuples;
    for (int at = 0; at < shape.Tuples() * shape.components; ++at) {
      const double value = at == 17 ? kNaN : std::sin(at / 40.0) + (at == 30 ? 50 : 0);
      shape.type == ScalarType::kFloat32 ? AppendValue(tuples, static_cast<float>(value))
                                         : AppendValue(tuples, value);
    }
    for (int method = 0; method < 3; ++method) {
      Bytes page;
      EncodePage(tuples, shape, static_cast<Compression>(method), 0.01, page);
      seeds.push_back(JoinParts({five, page}));
      CodingLoss loss;
      std::vector<Bytes> parts = EncodePatch(tuples, shape, static_cast<PatchCodec>(method % 2),
                                             method == 2 ? 0 : 0.01, MissingValues(), loss);
      parts.insert(parts.begin(), five);
      seeds.push_back(JoinParts(parts));
    }
  }
  return seeds;
}

std::array<std::string, 3> CacheFiles() {
  return {"hints", Text("sluice-", geteuid(), "/index-1"), Text("sluice-", geteuid(), "/pages-1")};
}

void UseCacheFolder() {
  const std::array hints{WorkFolder().path() + "/hints"};
  HintGraph(4096).Include(LoadHints(hints));
  const auto tier = OpenLocalTier(WorkFolder().path(), kMinTierBytes, [](const std::string&) {});
  GetSamples(*tier, 0, 6);
  tier->Claim(std::array{SampleId(3), SampleId(9)}, tier->Mark());
  PutSamples(*tier, {0, 1, 2});
}

void UseCaches(ByteView input) {
  std::vector<Bytes> parts = SplitParts(input);
  parts.resize(3);
  Reseal(parts[0]);
  std::filesystem::create_directory(Text(WorkFolder().path(), "/sluice-", geteuid()));
  for (size_t at = 0; at < 3; ++at) WorkFolder().Write(CacheFiles()[at], parts[at]);
  UseCacheFolder();
}

std::vector<Bytes> SampleCaches() {
  SaveHints(std::array{WorkFolder().path() + "/hints"}, {{}, {{1, 2}, {1, 3, -1}, {4, 5, 1, 9}}});
  UseCacheFolder();
  std::vector<Bytes> parts;
  for (const std::string& name : CacheFiles()) parts.push_back(WorkFolder().Read(name));
  return {JoinParts(parts)};
}

// The first letter says what the rest is.
void ParseText(ByteView input) {
  if (input.empty()) return;
  const std::string_view text = AsText(input).substr(1);
  const size_t bar = std::min(text.find('|'), text.size());
  switch (AsText(input)[0]) {
    case 'b': return void(ParseBovHeader(text, "a.bov"));
    case 'c': return void(ParseContentRange(text));
    case 'd':
      return void(SecondsToDate(text.substr(0, bar), text.substr(std::min(bar + 1, text.size()))));
    case 'r': return void(RedisAddress::Parse(text));
    case 'u': return void(ParseUnit(text));
    case 'v': return void(ExpandVariables(text));
    default: EncodeUrlText(Url::Parse(text, "FileName", "").value_or(Url()).path);
  }
}

std::vector<Bytes> SampleTexts() {
  return {ToBytes("bTIME: 1.5\r\nDATA_FILE: a.raw\nDATA_SIZE: 4 5 6\nDATA_FORMAT: FLOAT # "
                  "x\nVARIABLE: \"v\"\n"
                  "DATA_ENDIAN: BIG\nCENTERING: zonal\nBRICK_ORIGIN: 0 0 1e3\nBRICK_SIZE: 1 2 3\n"
                  "BYTE_OFFSET: 4\nDATA_COMPONENTS: 3\n"),
          ToBytes("cContent-Range: bytes 0-99/1234\r\n"),
          ToBytes("d1992-10-8 15:15:42.5 -6:00|gregorian"),
          ToBytes("d2000-02-30T00:00Z|360_day"),
          ToBytes("rredis://[::1]:6379/2"),
          ToBytes("u30 cm s**-1"),
          ToBytes("uhPa/day"),
          ToBytes("v~/$$/${PATH}/$PATH"),
          ToBytes("hhttps://host:80/a b/%41.blocklets?token=1#x")};
}

}  // namespace

std::vector<FuzzTarget> ParserTargets() {
  return {{"codecs", Decode, EncodedSamples},
          {"caches", UseCaches, SampleCaches},
          {"text", ParseText, SampleTexts}};
}

}  // namespace sluice
