/**
 * @class vtkSluicePatchReader
 * @brief Opens a .patches data set as a paged source.
 *
 * Its output is a region of each zone at one level, or with a focus a partitioned data set of two
 * levels. Its field data has CompressedArrays, and for each a CompressionRatio, a MaximumError and
 * a PSNR.
 */
#ifndef vtkSluicePatchReader_h
#define vtkSluicePatchReader_h

#include "vtkSluicePagedReader.h"

class VTKSLUICEREADERS_EXPORT vtkSluicePatchReader : public vtkSluicePagedReader
{
public:
  static vtkSluicePatchReader* New();
  vtkTypeMacro(vtkSluicePatchReader, vtkSluicePagedReader);
  vtkSluicePatchReader(const vtkSluicePatchReader&) = delete;
  void operator=(const vtkSluicePatchReader&) = delete;

  /// A path, or an http(s) URL.
  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

  /// With FULL: 0 is the coarsest, and -1 the finest.
  vtkSetMacro(Level, int);
  vtkGetMacro(Level, int);

  /// A box that is shown at the finest level. Inverted on all axes, the default, is none.
  vtkSetVector6Macro(FocusBounds, double);
  vtkGetVector6Macro(FocusBounds, double);

protected:
  vtkSluicePatchReader() = default;
  ~vtkSluicePatchReader() override;

  std::string GetSourceIdentity(sluice::Job& job) const override;
  std::shared_ptr<sluice::PagedField> OpenField(sluice::Job& job) const override;
  std::unique_ptr<sluice::FieldView> NewView(sluice::Job& job,
    const std::shared_ptr<sluice::PagedField>& field,
    const sluice::ShownRegion& region) const override;

private:
  char* FileName = nullptr;
  int Level = -1;
  double FocusBounds[6] = { 0, -1, 0, -1, 0, -1 };
};

#endif
