/**
 * @class vtkSluicePhysics
 * @brief The properties of a tracer that say what moves its particles besides the fluid.
 *
 * Quantities are in SI units where the data has units. The diffusivity array is input array 2, and
 * the drifts are the connections of input 3.
 */
#ifndef vtkSluicePhysics_h
#define vtkSluicePhysics_h

#include "vtkSluiceFiltersModule.h"

#include <vtkAlgorithm.h>

#include <string>
#include <vector>

namespace sluice
{
struct ArrayChoice;
struct PhysicsOptions;
}

class VTKSLUICEFILTERS_EXPORT vtkSluicePhysics : public vtkAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluicePhysics, vtkAlgorithm);

  vtkSluicePhysics(const vtkSluicePhysics&) = delete;
  void operator=(const vtkSluicePhysics&) = delete;

  /// AUTO_WALLS bounces a diffusing particle, and stops others.
  enum WallRules
  {
    AUTO_WALLS = 0,
    STOP = 1,
    SLIDE = 2,
    BOUNCE = 3
  };
  vtkSetClampMacro(Walls, int, AUTO_WALLS, BOUNCE);
  vtkGetMacro(Walls, int);

  /// The share of its speed towards a wall that an inertial particle bounces back with.
  vtkSetMacro(Restitution, double);
  vtkGetMacro(Restitution, double);

  /// Further flows whose velocities are added. A single factor or name serves them all.
  void AddDriftConnection(vtkAlgorithmOutput* drift);
  void RemoveAllDrifts();
  void AddDriftFactor(double factor);
  void ClearDriftFactors();
  void AddDriftVectors(const char* name);
  void ClearDriftVectors();

  /// Along x, y and z. The array's values add to it.
  vtkSetVector3Macro(Diffusivity, double);
  vtkGetVector3Macro(Diffusivity, double);
  void SetDiffusivityArray(const char* name);
  vtkSetMacro(RandomSeed, int);
  vtkGetMacro(RandomSeed, int);

  /// A speed along Gravity, or down z if Gravity is 0.
  vtkSetMacro(SettlingVelocity, double);
  vtkGetMacro(SettlingVelocity, double);

  enum Motions
  {
    MASSLESS = 0,
    INERTIAL = 1
  };
  vtkSetClampMacro(Motion, int, MASSLESS, INERTIAL);
  vtkGetMacro(Motion, int);

  /// For inertial particles. The viscosity is dynamic, and a negative FluidDensity is unset.
  vtkSetMacro(ParticleDiameter, double);
  vtkGetMacro(ParticleDiameter, double);
  vtkSetMacro(ParticleDensity, double);
  vtkGetMacro(ParticleDensity, double);
  vtkSetMacro(FluidDensity, double);
  vtkGetMacro(FluidDensity, double);
  vtkSetMacro(FluidViscosity, double);
  vtkGetMacro(FluidViscosity, double);
  vtkSetVector3Macro(Gravity, double);
  vtkGetVector3Macro(Gravity, double);

  enum DragLaws
  {
    SCHILLER_NAUMANN = 0,
    STOKES = 1
  };
  vtkSetClampMacro(Drag, int, SCHILLER_NAUMANN, STOKES);
  vtkGetMacro(Drag, int);

protected:
  vtkSluicePhysics() = default;
  ~vtkSluicePhysics() override = default;

  void FillPhysics(sluice::PhysicsOptions& options);
  void ChooseDiffusivity(sluice::ArrayChoice& choice);
  /// The name of an optional input array; empty if none is chosen.
  std::string ChosenArray(int index);

  std::vector<double> DriftFactors;
  std::vector<std::string> DriftVectors;

private:
  int Walls = AUTO_WALLS;
  double Restitution = 1;
  double Diffusivity[3] = { 0, 0, 0 };
  int RandomSeed = 0;
  double SettlingVelocity = 0;
  int Motion = MASSLESS;
  double ParticleDiameter = 0;
  double ParticleDensity = 0;
  double FluidDensity = -1;
  double FluidViscosity = 0;
  double Gravity[3] = { 0, 0, 0 };
  int Drag = SCHILLER_NAUMANN;
};

#endif
