/**
 * @class vtkSluiceBlockletWriter
 * @brief Writes structured data, in one block or many, over time, as a .blocklets data set.
 *
 * Writing is collective over the global controller, and is one atomic commit: after a failure, an
 * abort or a crash, whatever was there before is still whole. Write() then returns 0.
 */
#ifndef vtkSluiceBlockletWriter_h
#define vtkSluiceBlockletWriter_h

#include "vtkSluiceWritersModule.h"

#include <vtkWriter.h>

#include <string>
#include <utility>
#include <vector>

class VTKSLUICEWRITERS_EXPORT vtkSluiceBlockletWriter : public vtkWriter
{
public:
  static vtkSluiceBlockletWriter* New();
  vtkTypeMacro(vtkSluiceBlockletWriter, vtkWriter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluiceBlockletWriter(const vtkSluiceBlockletWriter&) = delete;
  void operator=(const vtkSluiceBlockletWriter&) = delete;

  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

  /// A name selects both the point and the cell array. With no names, all are written.
  void AddArray(const char* name);
  void ClearArrays();

  /// Off writes only the time that was last asked of the input.
  vtkSetMacro(WriteAllTimeSteps, bool);
  vtkGetMacro(WriteAllTimeSteps, bool);

  /// Adds to an existing data set, replacing its steps at or after the first new time.
  vtkSetMacro(Append, bool);
  vtkGetMacro(Append, bool);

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

  /// The most that is asked at once, in MiB, of an input that can give part of a step.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);

protected:
  vtkSluiceBlockletWriter();
  ~vtkSluiceBlockletWriter() override;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  void WriteData() override;

private:
  char* FileName = nullptr;
  std::vector<std::string> Arrays;
  bool WriteAllTimeSteps = true;
  bool Append = false;
  int BlockletSize[3];
  int Compression = NONE;
  double Tolerance = 0;
  std::vector<std::pair<std::string, std::string>> ArrayTolerances;
  double MemoryBudget = 512;
};

#endif
