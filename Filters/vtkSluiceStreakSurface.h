/**
 * @class vtkSluiceStreakSurface
 * @brief Releases particles from a curve, and shows where they all are at the pipeline's time.
 *
 * The curve is the seed input's lines, or else its points in order. Duration is the greatest age of
 * a particle; for a field that does not change, it is also the time at which the surface is shown.
 *
 * The particles are kept between updates, so a later time continues from the last one. The result
 * is the same as without them.
 */
#ifndef vtkSluiceStreakSurface_h
#define vtkSluiceStreakSurface_h

#include "vtkSluiceSeededTracer.h"

#include <memory>

namespace sluice
{
struct StreakMemory;
struct StreakOptions;
struct StreakTimes;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceStreakSurface : public vtkSluiceSeededTracer
{
public:
  static vtkSluiceStreakSurface* New();
  vtkTypeMacro(vtkSluiceStreakSurface, vtkSluiceSeededTracer);

  vtkSluiceStreakSurface(const vtkSluiceStreakSurface&) = delete;
  void operator=(const vtkSluiceStreakSurface&) = delete;

  /// The first release is this long after the first time, or before the last going backward.
  vtkSetMacro(StartOffset, double);
  vtkGetMacro(StartOffset, double);

  /// In place of StartOffset: ISO 8601 text, in the data's calendar.
  vtkSetStdStringFromCharMacro(StartDate);
  vtkGetCharFromStdStringMacro(StartDate);

  /// The time between releases; 0 makes 128 intervals from the start to the end of the data,
  /// or with Live is the time between the first two steps.
  vtkSetMacro(ReleaseInterval, double);
  vtkGetMacro(ReleaseInterval, double);

  /// Longer edges are refined, or torn if that fails; 0 is no refinement.
  vtkSetMacro(MaximumEdgeLength, double);
  vtkGetMacro(MaximumEdgeLength, double);

  /// Refinement stops at this many particles, with a warning.
  vtkSetMacro(MaximumParticles, int);
  vtkGetMacro(MaximumParticles, int);

  /// The default Duration for this input, and the longest that suits it.
  double* GetDurationRange() VTK_SIZEHINT(2);

  enum OutputKinds
  {
    SURFACE = 0,
    STREAKLINES = 1,
    PARTICLES = 2
  };
  vtkSetClampMacro(OutputKind, int, SURFACE, PARTICLES);
  vtkGetMacro(OutputKind, int);

protected:
  vtkSluiceStreakSurface();
  ~vtkSluiceStreakSurface() override;

  void Advertise(vtkInformation* output) override;
  void Trace(sluice::TraceRequest& request) override;
  void TraceLive(sluice::TraceRequest& request) override;

private:
  sluice::StreakOptions CheckedOptions(sluice::TraceRequest& request) const;
  std::vector<double> ShownTimes(const std::vector<double>& stored, double offset);
  sluice::StreakTimes TimesFor(const sluice::TraceRequest& request);

  double StartOffset = 0;
  std::string StartDate;
  double ReleaseInterval = 0;
  double MaximumEdgeLength = 0;
  int MaximumParticles = 2000000;
  int OutputKind = SURFACE;
  double DurationRange[2] = { 0, 0 };

  std::unique_ptr<sluice::StreakMemory> Memory;
  vtkMTimeType MemoryPipelineTime = 0;
};

#endif
