/**
 * @class vtkSluicePagedReader
 * @brief What all paged sources share: their memory, cache tiers and prefetching.
 *
 * None of these properties changes a result. Sizes are in MiB.
 */
#ifndef vtkSluicePagedReader_h
#define vtkSluicePagedReader_h

#include "vtkSluiceReadersModule.h"

#include <vtkDataObjectAlgorithm.h>

namespace sluice
{
class Job;
struct HierarchyOptions;
}

class VTKSLUICEREADERS_EXPORT vtkSluicePagedReader : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluicePagedReader, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluicePagedReader(const vtkSluicePagedReader&) = delete;
  void operator=(const vtkSluicePagedReader&) = delete;

  /// The most memory per process for pages, indexes and hints.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);

  /// The two local tiers, each off without a directory. Variables are expanded on each rank.
  vtkSetFilePathMacro(SSDCacheDirectory);
  vtkGetFilePathMacro(SSDCacheDirectory);
  vtkSetMacro(SSDCacheSize, double);
  vtkGetMacro(SSDCacheSize, double);
  vtkSetFilePathMacro(DiskCacheDirectory);
  vtkGetFilePathMacro(DiskCacheDirectory);
  vtkSetMacro(DiskCacheSize, double);
  vtkGetMacro(DiskCacheSize, double);

  /// Copies the data into a local tier before tracing.
  vtkSetMacro(StageAll, bool);
  vtkGetMacro(StageAll, bool);

  /// How many pages ahead to fetch. 0 is off, and -1 chooses from how fast pages come.
  vtkSetMacro(PrefetchDepth, int);
  vtkGetMacro(PrefetchDepth, int);

  /// Pools the ranks' memory. With StoreRanks, so many of the last ranks hold it, and do not trace.
  vtkSetMacro(PeerCache, bool);
  vtkGetMacro(PeerCache, bool);
  vtkSetMacro(StoreRanks, int);
  vtkGetMacro(StoreRanks, int);

  /// redis://host:port, a shared cache that outlives the run.
  vtkSetStringMacro(CacheService);
  vtkGetStringMacro(CacheService);

protected:
  vtkSluicePagedReader();
  ~vtkSluicePagedReader() override;

  /// Throws sluice::Error, naming the property.
  sluice::HierarchyOptions CheckedOptions(const sluice::Job& job) const;

private:
  double MemoryBudget = 1024;
  char* SSDCacheDirectory = nullptr;
  double SSDCacheSize = 4096;
  char* DiskCacheDirectory = nullptr;
  double DiskCacheSize = 16384;
  bool StageAll = false;
  int PrefetchDepth = -1;
  bool PeerCache = false;
  int StoreRanks = 0;
  char* CacheService = nullptr;
};

#endif
