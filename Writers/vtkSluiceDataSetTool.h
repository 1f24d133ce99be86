/**
 * @class vtkSluiceDataSetTool
 * @brief Verifies and compacts .blocklets, .lodparticles and .patches data sets.
 *
 * It has no ports, and is an algorithm only to report progress. It works on this process alone.
 */
#ifndef vtkSluiceDataSetTool_h
#define vtkSluiceDataSetTool_h

#include "vtkSluiceWritersModule.h"

#include <vtkAlgorithm.h>

#include <string>

class VTKSLUICEWRITERS_EXPORT vtkSluiceDataSetTool : public vtkAlgorithm
{
public:
  static vtkSluiceDataSetTool* New();
  vtkTypeMacro(vtkSluiceDataSetTool, vtkAlgorithm);
  vtkSluiceDataSetTool(const vtkSluiceDataSetTool&) = delete;
  void operator=(const vtkSluiceDataSetTool&) = delete;

  /// Checks every checksum, and returns JSON that names each damaged file with its steps and times.
  /// Returns null, having reported why, if there is no such data set.
  const char* Verify(const char* fileName);

  /// Merges each step's tables, and removes what interrupted writers have left.
  bool Compact(const char* fileName);

protected:
  vtkSluiceDataSetTool() = default;

private:
  std::string Findings;
};

#endif
