#include "Core/Trajectories/TrajectoryFile.h"

namespace sluice {

std::unique_ptr<TrajectoryFile> TrajectoryFile::Create(const std::string& path,
                                                       const Layout& /*layout*/) {
  throw Error("Build Sluice with netCDF-C to write ", Quoted(path), ".");
}

}  // namespace sluice
