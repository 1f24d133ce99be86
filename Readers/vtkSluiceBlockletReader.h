/**
 * @class vtkSluiceBlockletReader
 * @brief Opens a .blocklets data set as a paged source.
 *
 * Its output is the one zone, or a multiblock data set of several: a preview, or the field itself.
 */
#ifndef vtkSluiceBlockletReader_h
#define vtkSluiceBlockletReader_h

#include "vtkSluicePagedReader.h"

class VTKSLUICEREADERS_EXPORT vtkSluiceBlockletReader : public vtkSluicePagedReader
{
public:
  static vtkSluiceBlockletReader* New();
  vtkTypeMacro(vtkSluiceBlockletReader, vtkSluicePagedReader);
  vtkSluiceBlockletReader(const vtkSluiceBlockletReader&) = delete;
  void operator=(const vtkSluiceBlockletReader&) = delete;

  /// A path, or an http(s) URL.
  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

protected:
  vtkSluiceBlockletReader() = default;
  ~vtkSluiceBlockletReader() override;

  std::string GetSourceIdentity(sluice::Job& job) const override;
  std::shared_ptr<sluice::PagedField> OpenField(sluice::Job& job) const override;
  std::unique_ptr<sluice::FieldView> NewView(sluice::Job& job,
    const std::shared_ptr<sluice::PagedField>& field,
    const sluice::ShownRegion& region) const override;

private:
  char* FileName = nullptr;
};

#endif
