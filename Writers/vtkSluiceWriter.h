/**
 * @class vtkSluiceWriter
 * @brief What the writers of all Sluice's formats share.
 *
 * Writing is collective over the global controller, and is one atomic commit: after a failure, an
 * abort or a crash, whatever was there before is still whole. Write() then returns 0.
 */
#ifndef vtkSluiceWriter_h
#define vtkSluiceWriter_h

#include "vtkSluiceWritersModule.h"

#include <vtkWriter.h>

#include <string>
#include <vector>

namespace sluice
{
class Job;
class WriterInput;
struct SeriesPlan;
struct WriterChoice;
}

class VTKSLUICEWRITERS_EXPORT vtkSluiceWriter : public vtkWriter
{
public:
  vtkAbstractTypeMacro(vtkSluiceWriter, vtkWriter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluiceWriter(const vtkSluiceWriter&) = delete;
  void operator=(const vtkSluiceWriter&) = delete;

  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

  /// A name selects both the point and the cell array. With no names, all are written.
  void AddArray(const char* name);
  void ClearArrays();

  /// Off writes only the time that was last asked of the input.
  vtkSetMacro(WriteAllTimeSteps, bool);
  vtkGetMacro(WriteAllTimeSteps, bool);

  /// Only the particles in this box, or the least part of one grid that covers it. Inverted on all
  /// axes is unset.
  vtkSetVector6Macro(Bounds, double);
  vtkGetVector6Macro(Bounds, double);

  /// Adds to an existing data set, in whose unit and from whose origin the new times are stored.
  vtkSetMacro(Append, bool);
  vtkGetMacro(Append, bool);

  /// Lets Append replace the stored steps at or after the first new time, which is else an error.
  vtkSetMacro(ReplaceSteps, bool);
  vtkGetMacro(ReplaceSteps, bool);

  /// Is added to the input's times. Unless it is 0, it is the time of an input that has none.
  vtkSetMacro(TimeOffset, double);
  vtkGetMacro(TimeOffset, double);

  /// Off refuses an input with no particles, or with no arrays other than masks.
  vtkSetMacro(AllowEmpty, bool);
  vtkGetMacro(AllowEmpty, bool);

  /// Off refuses a data set that exists, unless Append or Resume is on.
  vtkSetMacro(Overwrite, bool);
  vtkGetMacro(Overwrite, bool);

  /// Any text that names the input and the options. With one, finished steps outlive an
  /// interruption.
  vtkSetStdStringFromCharMacro(CheckpointKey);
  vtkGetCharFromStdStringMacro(CheckpointKey);

  /// Goes on after the steps that a write with the same CheckpointKey has finished. If there was
  /// none and Overwrite is off, it goes on after those of the data set, which must be the input's
  /// first.
  vtkSetMacro(Resume, bool);
  vtkGetMacro(Resume, bool);

  /// For a running simulation: each write adds the step that the input has now. A repeated time is
  /// ignored, and a data set that this writer did not start is refused unless Append is on. Steps
  /// at or after the new time are then replaced, with a warning.
  vtkSetMacro(Incremental, bool);
  vtkGetMacro(Incremental, bool);

  /// The most that is asked at once, in MiB, of an input that can give part of a step.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);

protected:
  vtkSluiceWriter() = default;
  ~vtkSluiceWriter() override;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  void WriteData() override;

  /// Is called with a usable FileName. Throws sluice::Error on all ranks.
  virtual void WriteInput(sluice::Job& job) = 0;

  /// Throws sluice::Error.
  sluice::WriterChoice Choose() const;

  /// Collective. Completes a plan that has its path and kind. Returns false if there is nothing to
  /// write.
  bool Plan(sluice::Job& job, sluice::WriterInput& input, sluice::SeriesPlan& plan);

  char* FileName = nullptr;
  std::vector<std::string> Arrays;
  bool WriteAllTimeSteps = true;
  double Bounds[6] = { 0, -1, 0, -1, 0, -1 };
  bool Append = false;
  bool ReplaceSteps = false;
  double TimeOffset = 0;
  bool AllowEmpty = true;
  bool Overwrite = true;
  std::string CheckpointKey;
  bool Resume = false;
  double MemoryBudget = 512;

private:
  bool PlanIncrement(sluice::Job& job, sluice::WriterInput& input, sluice::SeriesPlan& plan);

  struct Increment
  {
    std::string Path;
    double Time = 0;
  };
  bool Incremental = false;
  Increment Planned;
  Increment Written;
};

#endif
