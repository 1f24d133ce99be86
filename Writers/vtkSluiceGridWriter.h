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

  /// The error that is allowed, as a share of each array's range in each step. If Tolerance is set
  /// too, the less of the two counts.
  vtkSetMacro(RelativeTolerance, double);
  vtkGetMacro(RelativeTolerance, double);

  /// Overrides both for one array. The tolerance is text, such as 0.001 or 0.1%.
  void AddArrayTolerance(const char* name, const char* tolerance);
  void ClearArrayTolerances();

protected:
  vtkSluiceGridWriter() = default;

  /// Also gives `input` the arrays' names, to check that they exist. Throws sluice::Error.
  sluice::Tolerances ParseTolerances(sluice::WriterInput& input) const;

private:
  double Tolerance = 0;
  double RelativeTolerance = 0;
  std::vector<std::pair<std::string, std::string>> ArrayTolerances;
};

#endif
