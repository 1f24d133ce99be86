/**
 * @class vtkSluiceBlockletReader
 * @brief Opens a .blocklets data set as a paged source.
 *
 * Its output is the one zone, or a multiblock data set of several: a preview, or the field itself.
 * Sluice's tracers and writers, attached directly, read the full field on demand whatever it is.
 *
 * It shows the data set as it was when opened, until FileName changes or Refresh() is called.
 * Opening is collective over the global controller, and so is an update in one piece for each rank.
 * After a failure the output is empty and GetErrorCode() is not zero.
 */
#ifndef vtkSluiceBlockletReader_h
#define vtkSluiceBlockletReader_h

#include "vtkSluicePagedReader.h"

#include <memory>

class VTKSLUICEREADERS_EXPORT vtkSluiceBlockletReader : public vtkSluicePagedReader
{
public:
  static vtkSluiceBlockletReader* New();
  vtkTypeMacro(vtkSluiceBlockletReader, vtkSluicePagedReader);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluiceBlockletReader(const vtkSluiceBlockletReader&) = delete;
  void operator=(const vtkSluiceBlockletReader&) = delete;

  /// A path, or an http(s) URL.
  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

  enum Resolutions
  {
    PREVIEW = 0,
    FULL = 1
  };
  vtkSetClampMacro(Resolution, int, PREVIEW, FULL);
  vtkGetMacro(Resolution, int);

  /// The index extent to output. Inverted on all axes, the default, is everything.
  vtkSetVector6Macro(Region, int);
  vtkGetVector6Macro(Region, int);

  /// Opens the data set again, to show what has been written since.
  void Refresh();

protected:
  vtkSluiceBlockletReader();
  ~vtkSluiceBlockletReader() override;

  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  void Open();

  char* FileName = nullptr;
  int Resolution = PREVIEW;
  int Region[6] = { 0, -1, 0, -1, 0, -1 };

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
