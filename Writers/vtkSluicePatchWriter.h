/**
 * @class vtkSluicePatchWriter
 * @brief Writes structured grids, over time, as a compressed .patches data set.
 *
 * After Fan et al., "Load-balancing Parallel I/O of Compressed Hierarchical Layouts", 2021.
 */
#ifndef vtkSluicePatchWriter_h
#define vtkSluicePatchWriter_h

#include "vtkSluiceGridWriter.h"

class VTKSLUICEWRITERS_EXPORT vtkSluicePatchWriter : public vtkSluiceGridWriter
{
public:
  static vtkSluicePatchWriter* New();
  vtkTypeMacro(vtkSluicePatchWriter, vtkSluiceGridWriter);
  vtkSluicePatchWriter(const vtkSluicePatchWriter&) = delete;
  void operator=(const vtkSluicePatchWriter&) = delete;

  /// In samples; powers of two.
  vtkSetVector3Macro(PatchSize, int);
  vtkGetVector3Macro(PatchSize, int);

  /// Each has twice the resolution of the one before.
  vtkSetMacro(Levels, int);
  vtkGetMacro(Levels, int);

  enum Codecs
  {
    WAVELET_ZFP = 0,
    PREDICTIVE = 1
  };
  vtkSetClampMacro(Codec, int, WAVELET_ZFP, PREDICTIVE);
  vtkGetMacro(Codec, int);

  /// For each step; at most the number of ranks. 0 makes files of about 64 MiB.
  vtkSetMacro(FileCount, int);
  vtkGetMacro(FileCount, int);

  /// On rank 0, a line for each array of the last step written: its ratio, largest error and PSNR.
  const char* GetReport() const { return this->Report.c_str(); }

protected:
  vtkSluicePatchWriter() = default;

  void WriteInput(sluice::Job& job) override;

private:
  int PatchSize[3] = { 64, 64, 64 };
  int Levels = 4;
  int Codec = WAVELET_ZFP;
  int FileCount = 0;
  std::string Report;
};

#endif
