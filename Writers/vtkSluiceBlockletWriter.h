/**
 * @class vtkSluiceBlockletWriter
 * @brief Writes a grid or a mesh, in one block or many, over time, as a .blocklets data set.
 */
#ifndef vtkSluiceBlockletWriter_h
#define vtkSluiceBlockletWriter_h

#include "vtkSluiceGridWriter.h"

#include <memory>

namespace sluice
{
class MeshHolder;
}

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
  std::shared_ptr<sluice::MeshHolder> LastMesh; // Spares an Incremental writer cutting it again.
};

#endif
