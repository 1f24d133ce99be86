/**
 * @class vtkSluiceBlockletWriter
 * @brief Writes structured data, in one block or many, over time, as a .blocklets data set.
 */
#ifndef vtkSluiceBlockletWriter_h
#define vtkSluiceBlockletWriter_h

#include "vtkSluiceWriter.h"

#include <string>
#include <utility>
#include <vector>

class VTKSLUICEWRITERS_EXPORT vtkSluiceBlockletWriter : public vtkSluiceWriter
{
public:
  static vtkSluiceBlockletWriter* New();
  vtkTypeMacro(vtkSluiceBlockletWriter, vtkSluiceWriter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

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

  /// The absolute error that ZFP may make; 0 is lossless.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

  /// Overrides Tolerance for one array. The tolerance is a number as text, with a decimal point.
  void AddArrayTolerance(const char* name, const char* tolerance);
  void ClearArrayTolerances();

protected:
  vtkSluiceBlockletWriter();

  void WriteInput(sluice::Job& job) override;

private:
  int BlockletSize[3];
  int Compression = NONE;
  double Tolerance = 0;
  std::vector<std::pair<std::string, std::string>> ArrayTolerances;
};

#endif
