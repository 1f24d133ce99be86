/**
 * @class vtkSluiceTrajectoryWriter
 * @brief Writes a tracer's curves as CF trajectories in NetCDF-4.
 *
 * If it is attached to the tracer directly, the file also has the particles that never moved, and
 * the arrays of the end points. Writing is collective, and replaces an earlier file in one step.
 */
#ifndef vtkSluiceTrajectoryWriter_h
#define vtkSluiceTrajectoryWriter_h

#include "vtkSluiceWritersModule.h"

#include <vtkWriter.h>

#include <string>
#include <vector>

class vtkStringArray;

class VTKSLUICEWRITERS_EXPORT vtkSluiceTrajectoryWriter : public vtkWriter
{
public:
  static vtkSluiceTrajectoryWriter* New();
  vtkTypeMacro(vtkSluiceTrajectoryWriter, vtkWriter);
  vtkSluiceTrajectoryWriter(const vtkSluiceTrajectoryWriter&) = delete;
  void operator=(const vtkSluiceTrajectoryWriter&) = delete;

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

  /// A column of text with a row for each seed, which tracers cannot carry. Give it on all ranks.
  void AddSeedTexts(vtkStringArray* texts);

protected:
  vtkSluiceTrajectoryWriter() = default;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  void WriteData() override;

private:
  std::string FileName;
  std::vector<std::pair<std::string, std::vector<std::string>>> SeedTexts;
};

#endif
