/**
 * @class vtkSluiceGridWriter
 * @brief What the writers of blocklets and patches share: their tolerances.
 */
#ifndef vtkSluiceGridWriter_h
#define vtkSluiceGridWriter_h

#include "vtkSluiceWriter.h"

#include <utility>

namespace sluice
{
class WriterInput;
struct Tolerances;
}

class VTKSLUICEWRITERS_EXPORT vtkSluiceGridWriter : public vtkSluiceWriter
{
public:
  vtkAbstractTypeMacro(vtkSluiceGridWriter, vtkSluiceWriter);
  vtkSluiceGridWriter(const vtkSluiceGridWriter&) = delete;
  void operator=(const vtkSluiceGridWriter&) = delete;

  /// The absolute error that is allowed; 0 is lossless.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

  /// Overrides Tolerance for one array. The tolerance is a number as text, with a decimal point.
  void AddArrayTolerance(const char* name, const char* tolerance);
  void ClearArrayTolerances();

protected:
  vtkSluiceGridWriter() = default;

  /// Also gives `input` the arrays' names, to check that they exist. Throws sluice::Error.
  sluice::Tolerances ParseTolerances(sluice::WriterInput& input) const;

private:
  double Tolerance = 0;
  std::vector<std::pair<std::string, std::string>> ArrayTolerances;
};

#endif
