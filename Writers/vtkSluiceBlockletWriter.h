/**
 * @class vtkSluiceBlockletWriter
 * @brief Writes structured data, in one block or many, over time, as a .blocklets data set.
 */
#ifndef vtkSluiceBlockletWriter_h
#define vtkSluiceBlockletWriter_h

#include "vtkSluiceGridWriter.h"

class VTKSLUICEWRITERS_EXPORT vtkSluiceBlockletWriter : public vtkSluiceGridWriter
{
public:
  static vtkSluiceBlockletWriter* New();
  vtkTypeMacro(vtkSluiceBlockletWriter, vtkSluiceGridWriter);

  vtkSluiceBlockletWriter(const vtkSluiceBlockletWriter&) = delete;
  void operator=(const vtkSluiceBlockletWriter&) = delete;

  /// In cells.
  vtkSetVector3Macro(BlockletSize, int);
  vtkGetVector3Macro(BlockletSize, int);

  enum Compressions
  {
    NONE = 0,
    ZSTD = 1,
    ZFP = 2
  };
  vtkSetClampMacro(Compression, int, NONE, ZFP);
  vtkGetMacro(Compression, int);

protected:
  vtkSluiceBlockletWriter();

  void WriteInput(sluice::Job& job) override;

private:
  void WriteSteps(sluice::Job& job, bool asMesh);

  int BlockletSize[3];
  int Compression = NONE;
};

#endif
