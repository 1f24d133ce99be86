/**
 * @class vtkSluiceParticleWriter
 * @brief Writes the points and point arrays of any data set, over time, as .lodparticles.
 *
 * After Kumar, Petruzza, Usher and Pascucci, "Spatially-aware Parallel I/O for Particle Data",
 * 2019.
 */
#ifndef vtkSluiceParticleWriter_h
#define vtkSluiceParticleWriter_h

#include "vtkSluiceWriter.h"

class VTKSLUICEWRITERS_EXPORT vtkSluiceParticleWriter : public vtkSluiceWriter
{
public:
  static vtkSluiceParticleWriter* New();
  vtkTypeMacro(vtkSluiceParticleWriter, vtkSluiceWriter);

  vtkSluiceParticleWriter(const vtkSluiceParticleWriter&) = delete;
  void operator=(const vtkSluiceParticleWriter&) = delete;

  enum Aggregations
  {
    ADAPTIVE = 0,
    UNIFORM = 1
  };
  vtkSetClampMacro(Aggregation, int, ADAPTIVE, UNIFORM);
  vtkGetMacro(Aggregation, int);

  /// For ADAPTIVE: the size of each data file, in MiB.
  vtkSetMacro(TargetFileSize, double);
  vtkGetMacro(TargetFileSize, double);

  /// For UNIFORM: how many ranks along each axis share one file.
  vtkSetVector3Macro(PartitionFactor, int);
  vtkGetVector3Macro(PartitionFactor, int);

  /// Chooses the random order, and so which particles are in each sample.
  vtkSetMacro(Seed, int);
  vtkGetMacro(Seed, int);

  /// Samples follow these ids, and so show the same particles at every time. With no name, they
  /// follow the global ids, or an integer array named id or ParticleId, if its values differ.
  void SetIdArray(const char* name);

protected:
  vtkSluiceParticleWriter() = default;

  void WriteInput(sluice::Job& job) override;

private:
  int Aggregation = ADAPTIVE;
  double TargetFileSize = 64;
  int PartitionFactor[3] = { 1, 1, 1 };
  int Seed = 0;
  std::string IdArray;
};

#endif
