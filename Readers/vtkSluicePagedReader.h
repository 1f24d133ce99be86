/**
 * @class vtkSluicePagedReader
 * @brief What all paged sources share: what they show, their memory, cache tiers and prefetching.
 *
 * Sluice's tracers and writers, attached directly, read the full field on demand whatever the
 * reader shows. Sizes are in MiB, and no property of the caches changes a result.
 *
 * It shows the data as it was when opened, until its files are others or Refresh() is called.
 * Opening is collective over the global controller, and so is an update in one piece for each rank.
 * After a failure the output is empty and GetErrorCode() is not zero.
 */
#ifndef vtkSluicePagedReader_h
#define vtkSluicePagedReader_h

#include "vtkSluiceReadersModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

class vtkStringArray;

namespace sluice
{
class FieldView;
class Job;
class PagedField;
struct Bounds;
struct CacheOptions;
struct ShownRegion;
}

class VTKSLUICEREADERS_EXPORT vtkSluicePagedReader : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluicePagedReader, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluicePagedReader(const vtkSluicePagedReader&) = delete;
  void operator=(const vtkSluicePagedReader&) = delete;

  /// With AUTO the output is the preview, and consumers that are not views get the full field. That
  /// is the default in ParaView. A program that takes the output itself starts with FULL.
  enum Resolutions
  {
    PREVIEW = 0,
    FULL = 1,
    AUTO = 2
  };
  vtkSetClampMacro(Resolution, int, PREVIEW, AUTO);
  vtkGetMacro(Resolution, int);

  /// The index extent to output. Inverted on all axes, the default, is everything.
  vtkSetVector6Macro(Region, int);
  vtkGetVector6Macro(Region, int);

  /// What the box is for. REGION outputs the cells that it meets, and FOCUS is for patches.
  enum BoxUses
  {
    NO_BOX = 0,
    REGION = 1,
    FOCUS = 2
  };
  vtkSetClampMacro(UseBox, int, NO_BOX, FOCUS);
  vtkGetMacro(UseBox, int);

  /// A corner of the box, and its lengths from there. All negative is no box.
  void SetBoxPosition(double x, double y, double z);
  vtkGetVector3Macro(BoxPosition, double);
  void SetBoxLength(double x, double y, double z);
  vtkGetVector3Macro(BoxLength, double);

  /// The box around the open data set, or around most of a curved one.
  double* GetDataPosition() VTK_SIZEHINT(3)
  {
    this->Measure();
    return this->DataPosition;
  }
  double* GetDataLength() VTK_SIZEHINT(3)
  {
    this->Measure();
    return this->DataLength;
  }

  /// The arrays to output; none means all. It does not limit Sluice's filters.
  void AddArray(const char* name);
  void ClearArrays();
  vtkStringArray* GetArrayChoices();

  /// Opens the data set again, to show what has been written since.
  void Refresh();

  /// What the open data set holds, for people or as JSON; or why it could not be opened.
  const char* GetSummary() { return this->Describe(false); }
  const char* GetSummaryAsJson() { return this->Describe(true); }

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

  /// These two let the reader give its preview to views only, and the full field to all others.
  void SetExecutive(vtkExecutive* executive) override;
  int ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputs,
    vtkInformationVector* outputs, int port, vtkMTimeType* time) override;

protected:
  vtkSluicePagedReader();
  ~vtkSluicePagedReader() override;

  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  /// False while a reader that is made from the menu waits for its files, which is not yet an
  /// error.
  virtual bool HasSource() const { return true; }
  /// The field is opened again when this changes. These three throw sluice::Error on all ranks.
  virtual std::string GetSourceIdentity(sluice::Job& job) const = 0;
  virtual std::shared_ptr<sluice::PagedField> OpenField(sluice::Job& job) const = 0;
  virtual std::unique_ptr<sluice::FieldView> NewView(sluice::Job& job,
    const std::shared_ptr<sluice::PagedField>& field, const sluice::ShownRegion& region) const = 0;
  /// Nothing unless the box has that use.
  std::optional<sluice::Bounds> BoxFor(BoxUses use) const;

  int Resolution = FULL;

private:
  void Open(sluice::Job& job);
  void Measure();
  const char* Describe(bool asJson);
  sluice::CacheOptions CheckedOptions(const sluice::Job& job) const;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
  int Region[6] = { 0, -1, 0, -1, 0, -1 };
  int UseBox = NO_BOX;
  double BoxPosition[3] = { 0, 0, 0 };
  double BoxLength[3] = { -1, -1, -1 };
  double DataPosition[3] = { 0, 0, 0 };
  double DataLength[3] = { 1, 1, 1 };
  std::vector<std::string> Arrays;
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
