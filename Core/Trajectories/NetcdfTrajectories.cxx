#include <fcntl.h>
#include <netcdf.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "Core/Base/Descriptor.h"
#include "Core/Base/FileSystem.h"
#include "Core/Base/Hash.h"
#include "Core/Sources/InPlace/ArrayFile.h"
#include "Core/Trajectories/TrajectoryFile.h"

namespace sluice {
namespace {

using Shape = TrajectoryVariable::Shape;

// The most that HDF5 adds to a string, or fills in for a row of a variable that it first writes to.
constexpr int64_t kBytesPerEntry = 48;

class NetcdfTrajectories final : public TrajectoryFile {
 public:
  NetcdfTrajectories(const std::string& path, Layout layout)
      : path_(LocalFileSystem().Resolve(path)),
        folder_(std::filesystem::path(path_).parent_path()),
        draft_(Text(folder_, "/.sluice-", RandomId(), ".pending")),
        layout_(std::move(layout)) {}
  NetcdfTrajectories(const NetcdfTrajectories&) = delete;
  NetcdfTrajectories& operator=(const NetcdfTrajectories&) = delete;
  ~NetcdfTrajectories() override {
    const std::lock_guard lock(array_libraries);
    if (id_ >= 0) nc_abort(id_);
    LocalFileSystem().Remove(draft_);
  }

  void Define() {
    if (!LocalFileSystem().Exists(folder_))
      throw Error("Cannot write ", Quoted(path_), ": its folder does not exist.");
    const std::lock_guard lock(array_libraries);
    Check(nc_create(draft_.c_str(), NC_NETCDF4 | NC_NOCLOBBER, &id_));
    file_.emplace(draft_, O_WRONLY, "write");
    Reserve(0);
    Check(nc_def_dim(id_, "trajectory", layout_.trajectories, dimensions_.data()));
    Check(nc_def_dim(id_, "obs", layout_.observations, &dimensions_[1]));
    PutAttributes(NC_GLOBAL, layout_.attributes);
    for (const TrajectoryVariable& variable : layout_.variables) DefineVariable(variable);
    Check(nc_enddef(id_));
  }

  void Put(size_t variable, int64_t first_row, ByteView values) override {
    const TrajectoryVariable& what = layout_.variables[variable];
    const size_t width = what.shape == Shape::kBoth ? layout_.observations : 1;
    if (values.empty()) return;
    const std::array start{static_cast<size_t>(first_row), size_t{0}};
    const std::array count{values.size() / width / (what.type ? SizeOf(*what.type) : sizeof(char*)),
                           width};
    const std::lock_guard lock(array_libraries);
    size_t bytes = values.size();
    for (const char* text : ToVector<const char*>(what.type ? ByteView() : values))
      bytes += std::strlen(text) + kBytesPerEntry;
    Reserve(static_cast<int64_t>(bytes));
    Check(nc_put_vara(id_, static_cast<int>(variable), start.data(), count.data(), values.data()));
    Check(nc_sync(id_));
  }

  void Commit() override {
    {
      const std::lock_guard lock(array_libraries);
      Check(nc_close(std::exchange(id_, -1)));
    }
    file_->Resize(file_->Status().st_size);  // Gives back what was reserved beyond its end.
    Check(fsync(file_->fd()) == 0 ? 0 : errno);
    LocalFileSystem().Rename(draft_, path_);
    LocalFileSystem().SyncFolder(folder_);
  }

 private:
  void Check(int status) const {
    if (status != NC_NOERR)
      throw Error("Cannot write ", Quoted(path_), ": ", nc_strerror(status), ".");
  }

  // Once a write of HDF5's has failed, it cannot close the file, and crashes as the process exits.
  // So the room for what it is about to write is claimed first, where the file system can do that.
  void Reserve(int64_t bytes) const {
    const auto variables = std::ssize(layout_.variables);
    const int64_t size = file_->Status().st_size;
    const int64_t room =
        bytes + bytes / 8 + kBytesPerEntry * layout_.trajectories + (256 + 4 * variables) * 1024;
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (static_cast<rlim_t>(size + room) > limit.rlim_cur) Check(EFBIG);
    if (fallocate(file_->fd(), FALLOC_FL_KEEP_SIZE, 0, size + room) != 0 &&
        (errno == ENOSPC || errno == EDQUOT))
      Check(errno);
  }

  void PutAttributes(int variable, const Attributes& attributes) const {
    for (const auto& [name, value] : attributes) {
      if (const auto* numbers = std::get_if<std::vector<int>>(&value)) {
        Check(
            nc_put_att_int(id_, variable, name.c_str(), NC_INT, numbers->size(), numbers->data()));
      } else if (const auto& text = std::get<std::string>(value); !text.empty()) {
        Check(nc_put_att_text(id_, variable, name.c_str(), text.size(), text.data()));
      }
    }
  }

  // Rows are padded with NaN, which compresses to next to nothing.
  void DefineVariable(const TrajectoryVariable& variable) const {
    constexpr std::array kTypes{NC_BYTE, NC_UBYTE, NC_SHORT,  NC_USHORT, NC_INT,
                                NC_UINT, NC_INT64, NC_UINT64, NC_FLOAT,  NC_DOUBLE};
    constexpr int64_t kMostColumnsPerChunk = 1 << 16;
    const nc_type type = variable.type ? kTypes[static_cast<int>(*variable.type) - 1] : NC_STRING;
    int number = 0;
    Check(nc_def_var(id_, variable.name.c_str(), type, variable.shape == Shape::kBoth ? 2 : 1,
                     &dimensions_[variable.shape == Shape::kObservation ? 1 : 0], &number));
    PutAttributes(number, variable.attributes);
    if (type == NC_FLOAT || type == NC_DOUBLE)
      Check(nc_put_att_double(id_, number, "_FillValue", type, 1, &kNaN));
    if (variable.shape != Shape::kBoth || layout_.trajectories == 0) return;
    const std::array chunk{
        static_cast<size_t>(std::min(layout_.rows_per_chunk, layout_.trajectories)),
        static_cast<size_t>(std::min(layout_.observations, kMostColumnsPerChunk))};
    Check(nc_def_var_chunking(id_, number, NC_CHUNKED, chunk.data()));
    Check(nc_def_var_deflate(id_, number, 1, 1, 1));
  }

  std::string path_;
  std::string folder_;
  std::string draft_;
  Layout layout_;
  std::optional<Descriptor> file_;  // The draft, beside netCDF's own.
  int id_ = -1;
  std::array<int, 2> dimensions_{};
};

}  // namespace

std::unique_ptr<TrajectoryFile> TrajectoryFile::Create(const std::string& path,
                                                       const Layout& layout) {
  auto file = std::make_unique<NetcdfTrajectories>(path, layout);
  file->Define();
  return file;
}

}  // namespace sluice
