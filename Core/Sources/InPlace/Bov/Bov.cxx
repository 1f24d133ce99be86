#include <filesystem>

#include "Core/Sources/InPlace/Bov/BovHeader.h"
#include "Core/Sources/InPlace/RawBrick.h"
#include "Core/Sources/InPlace/Series.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

LazyArray ViewOfBrick(SourceFiles& files, uint32_t file, const BovHeader& header) {
  LazyArray stored = ViewOfBricks(files, file, header.array,
                                  {{header.offset.value_or(0), header.size}}, header.is_big_endian);
  if (!header.byte_range) return stored;
  ArrayInfo info = header.array;
  info.type = ScalarType::kFloat32;
  return Derive(
      info, {std::move(stored)},
      [range = *header.byte_range, count = info.components](const double* in, double* out) {
        for (int at = 0; at < count; ++at) out[at] = std::lerp(range[0], range[1], in[at] / 255);
      });
}

}  // namespace

Interpretation InterpretBov(SourceFiles& files, const InPlaceOptions& options) {
  Interpretation found{"BOV"};
  Series series;
  for (uint32_t number = 0; number < options.files.size(); ++number) {
    const std::string& path = options.files[number];
    const BovHeader header =
        ParseBovHeader(AsText(files.Peek(number, 0, kMaxBovHeaderBytes + 1)), path);
    if (!options.Wants(header.array.name)) continue;
    for (const std::string& warning : header.warnings) found.Warn(warning);
    if (found.zones.empty()) found.zones.push_back({header.grid});
    if (header.grid != found.zones[0].grid) {
      throw Error(Quoted(path),
                  " has another DATA_SIZE, BRICK_ORIGIN or BRICK_SIZE than the headers before it.");
    }
    const uint32_t data =
        files.Add((std::filesystem::path(path).parent_path() / header.data_file).string());
    const double needed = static_cast<double>(header.offset.value_or(0)) +
                          static_cast<double>(Box{{}, header.size}.Count()) *
                              static_cast<double>(header.array.TupleBytes());
    const std::string sizes =
        Text(Quoted(files.path(data)), " has ", files.Size(data), " bytes, and ", Quoted(path),
             " describes ", needed,
             ". Check its DATA_SIZE, DATA_FORMAT, DATA_COMPONENTS and BYTE_OFFSET");
    if (static_cast<double>(files.Size(data)) < needed) throw Error(sizes, ".");
    if (static_cast<double>(files.Size(data)) > needed && !header.offset) {
      throw Error(sizes, "; BYTE_OFFSET: 0 says that the rest is to be left.");
    }
    series.Add(ViewOfBrick(files, data, header), path, {header.time});
  }
  series.Finish(options.times, found);
  if (!found.zones.empty()) AddVelocityByName(options, found);
  return found;
}

}  // namespace sluice
