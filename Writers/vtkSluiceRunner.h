/**
 * @class vtkSluiceRunner
 * @brief Updates an algorithm for a script, with no need of the interpreter's lock.
 *
 * Python calls sluice_run through ctypes, which lets go of the lock. Not every VTK takes it again
 * before it calls a Python observer. So this class observes Sluice's algorithms from C++, and takes
 * the lock around the observers of the output window. A run is collective.
 */
#ifndef vtkSluiceRunner_h
#define vtkSluiceRunner_h

#include "vtkSluiceWritersModule.h"

#include <vtkObject.h>
#include <vtkSmartPointer.h>

#include <string>

class vtkAlgorithm;

class VTKSLUICEWRITERS_EXPORT vtkSluiceRunner : public vtkObject
{
public:
  static vtkSluiceRunner* New();
  vtkTypeMacro(vtkSluiceRunner, vtkObject);
  vtkSluiceRunner(const vtkSluiceRunner&) = delete;
  void operator=(const vtkSluiceRunner&) = delete;

  /// It is updated for this rank's piece. NaN is no particular time.
  void SetAlgorithm(vtkAlgorithm* algorithm, double time);

  /// After a run: why it failed, on any rank, or nothing; and Sluice's warnings, one on each line.
  const char* GetFailure() { return this->Failure.c_str(); }
  const char* GetWarnings() { return this->Warnings.c_str(); }

#ifndef __VTK_WRAP__
  struct Interpreter
  {
    /// Gets the share that is done, and returns 0 to abort.
    int (*Report)(double);
    int (*TakeLock)();
    void (*ReleaseLock)(int);
  };
  void Run(const Interpreter& interpreter);
#endif

protected:
  vtkSluiceRunner();
  ~vtkSluiceRunner() override;

private:
  vtkSmartPointer<vtkAlgorithm> Algorithm;
  double Time = 0;
  std::string Failure;
  std::string Warnings;
};

#endif
