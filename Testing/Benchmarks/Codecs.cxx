// Times the patch codecs alone, on one thread, from memory to memory. It prints JSON.
//
//     SluiceCodecs RAW_FLOATS NX NY NZ TOLERANCE
#include <iostream>

#include "Core/Base/FileSystem.h"
#include "Core/Base/Stopwatch.h"
#include "Core/Sources/Patches/PatchSchema.h"

namespace sluice {
namespace {

constexpr int kRepeats = 15;

// Cutting the patches out is timed too, and the bytes are those of a data file.
std::string Measure(ByteView volume, const Index3& points, PatchCodec codec, double tolerance) {
  const ArrayInfo array;
  const Pyramid pyramid({.points = points}, {array}, {});
  const std::vector<uint64_t> patches = MortonCodes(pyramid.Patches());
  std::vector<double> encoding;
  std::vector<double> decoding;
  int64_t bytes = 0;
  CodingLoss loss;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    std::vector<std::vector<Bytes>> encoded;
    const Stopwatch encoder;
    for (const uint64_t patch : patches) {
      const Box box = pyramid.Samples(Centering::kPoints, patch);
      Bytes tuples(box.Count() * sizeof(float));
      CopyBox(box, sizeof(float), volume.data(), {{}, points}, tuples.data(), box);
      encoded.push_back(EncodePatch(tuples, pyramid.ShapeOf(array, patch), codec, tolerance,
                                    MissingValues(), loss));
    }
    encoding.push_back(encoder.Seconds());
    const Stopwatch decoder;
    bytes = PatchIndex::EncodedBytes(std::ssize(patches), pyramid.layout().levels);
    for (size_t at = 0; at < patches.size(); ++at) {
      const std::vector<ByteView> levels(encoded[at].begin(), encoded[at].end());
      DecodePatch(levels, pyramid.ShapeOf(array, patches[at]));
      for (const ByteView level : levels) bytes += std::ssize(level) + 8;
    }
    decoding.push_back(decoder.Seconds());
  }
  std::ranges::sort(encoding);
  std::ranges::sort(decoding);
  return Text(R"({"bytes": )", bytes, R"(, "seconds": )", encoding[kRepeats / 2],
              R"(, "decoding": )", decoding[kRepeats / 2], R"(, "error": )", loss.largest, "}");
}

}  // namespace
}  // namespace sluice

int main(int count, char** words) try {
  using namespace sluice;
  if (count != 6) return 2;
  const Index3 points{std::stoll(words[2]), std::stoll(words[3]), std::stoll(words[4])};
  const double tolerance = std::stod(words[5]);
  Bytes volume(Box{{}, points}.Count() * sizeof(float));
  LocalFileSystem().Open(words[1])->Read(0, volume);
  std::cout << Text(
      R"({"WaveletZFP": )", Measure(volume, points, PatchCodec::kWaveletZfp, tolerance),
      R"(, "Predictive": )", Measure(volume, points, PatchCodec::kPredictive, tolerance), "}\n");
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << "\n";
  return 1;
}
