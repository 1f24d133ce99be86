/**
 * @class vtkSluiceFailureWatch
 * @brief Tells a script whether an update or a write has failed on any rank.
 *
 * It is what sluice.update and sluice.save run on the server. It has no ports, so that a reader
 * does not take it for a consumer. Begin and End are collective.
 */
#ifndef vtkSluiceFailureWatch_h
#define vtkSluiceFailureWatch_h

#include "vtkSluiceWritersModule.h"

#include <vtkAlgorithm.h>
#include <vtkWeakPointer.h>

#include <string>

class VTKSLUICEWRITERS_EXPORT vtkSluiceFailureWatch : public vtkAlgorithm
{
public:
  static vtkSluiceFailureWatch* New();
  vtkTypeMacro(vtkSluiceFailureWatch, vtkAlgorithm);
  vtkSluiceFailureWatch(const vtkSluiceFailureWatch&) = delete;
  void operator=(const vtkSluiceFailureWatch&) = delete;

  /// What is to be updated, if anything. Earlier failures count too, in it and upstream of it.
  void SetSource(vtkAlgorithm* source) { this->Source = source; }

  void Begin();
  void End();

  /// After End, on every rank: the first failure of the lowest rank that had one, or nothing.
  const char* GetFailure() const { return this->Failure.c_str(); }

protected:
  vtkSluiceFailureWatch() = default;

private:
  vtkWeakPointer<vtkAlgorithm> Source;
  vtkMTimeType Start = 0;
  std::string Failure;
};

#endif
