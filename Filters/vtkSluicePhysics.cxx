#include "vtkSluicePhysics.h"

#include "Core/Analyses/ArrayChoice.h"
#include "Core/Pipeline/Lineage.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>

namespace
{
constexpr int DiffusivityIndex = 2;
}

void vtkSluicePhysics::AddDriftConnection(vtkAlgorithmOutput* drift)
{
  this->AddInputConnection(sluice::kDriftPort, drift);
}

void vtkSluicePhysics::RemoveAllDrifts()
{
  this->SetInputConnection(sluice::kDriftPort, nullptr);
}

void vtkSluicePhysics::AddDriftFactor(double factor)
{
  this->DriftFactors.push_back(factor);
  this->Modified();
}

void vtkSluicePhysics::ClearDriftFactors()
{
  this->DriftFactors.clear();
  this->Modified();
}

void vtkSluicePhysics::AddDriftVectors(const char* name)
{
  this->DriftVectors.emplace_back(name != nullptr ? name : "");
  this->Modified();
}

void vtkSluicePhysics::ClearDriftVectors()
{
  this->DriftVectors.clear();
  this->Modified();
}

void vtkSluicePhysics::SetDiffusivityArray(const char* name)
{
  this->SetInputArrayToProcess(
    DiffusivityIndex, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, name != nullptr ? name : "");
}

std::string vtkSluicePhysics::ChosenArray(int index)
{
  // What the panel shows when no array is chosen.
  constexpr std::string_view none = "(none)";
  const char* name = this->GetInputArrayInformation(index)->Get(vtkDataObject::FIELD_NAME());
  return name != nullptr && name != none ? name : "";
}

void vtkSluicePhysics::ChooseDiffusivity(sluice::ArrayChoice& choice)
{
  choice.diffusivity = this->ChosenArray(DiffusivityIndex);
  if (this->GetInputArrayInformation(DiffusivityIndex)->Get(vtkDataObject::FIELD_ASSOCIATION()) ==
    vtkDataObject::FIELD_ASSOCIATION_CELLS)
  {
    choice.diffusivity_centering = sluice::Centering::kCells;
  }
}

void vtkSluicePhysics::FillPhysics(sluice::PhysicsOptions& options)
{
  options.walls = static_cast<sluice::WallRule>(this->Walls);
  options.restitution = this->Restitution;
  std::ranges::copy(this->Diffusivity, options.diffusivity.begin());
  options.has_diffusivity_array = !this->ChosenArray(DiffusivityIndex).empty();
  options.random_seed = static_cast<uint32_t>(this->RandomSeed);
  options.has_drift = this->GetNumberOfInputConnections(sluice::kDriftPort) > 0;
  options.settling_velocity = this->SettlingVelocity;
  options.is_inertial = this->Motion == INERTIAL;
  options.particle_diameter = this->ParticleDiameter;
  options.particle_density = this->ParticleDensity;
  options.fluid_density = this->FluidDensity;
  options.fluid_viscosity = this->FluidViscosity;
  std::ranges::copy(this->Gravity, options.gravity.begin());
  options.drag = static_cast<sluice::DragLaw>(this->Drag);
}
