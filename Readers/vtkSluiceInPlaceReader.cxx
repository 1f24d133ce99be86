#include "vtkSluiceInPlaceReader.h"

#include "Core/Pipeline/Views/MeshFieldView.h"
#include "Core/Pipeline/Views/ZonesView.h"
#include "Core/Sources/InPlace/InPlaceField.h"

#include <vtkObjectFactory.h>

namespace
{
void AddName(std::vector<std::string>& names, const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    names.emplace_back(name);
  }
}

void AddPair(std::map<std::string, std::string>& pairs, const char* name, const char* value)
{
  if (name != nullptr && *name != '\0')
  {
    pairs[name] = value != nullptr ? value : "";
  }
}
}

vtkStandardNewMacro(vtkSluiceInPlaceReader);

vtkSluiceInPlaceReader::vtkSluiceInPlaceReader()
  : Options(std::make_unique<sluice::InPlaceOptions>())
{
}

vtkSluiceInPlaceReader::~vtkSluiceInPlaceReader() = default;

sluice::InPlaceOptions& vtkSluiceInPlaceReader::Change()
{
  this->Modified();
  return *this->Options;
}

void vtkSluiceInPlaceReader::AddFileName(const char* name)
{
  AddName(this->Change().files, name);
}

void vtkSluiceInPlaceReader::ClearFileNames()
{
  this->Change().files.clear();
}

void vtkSluiceInPlaceReader::AddVectorComponent(const char* name)
{
  AddName(this->Change().vector_components, name);
}

void vtkSluiceInPlaceReader::ClearVectorComponents()
{
  this->Change().vector_components.clear();
}

void vtkSluiceInPlaceReader::AddVariable(const char* name)
{
  AddName(this->Change().variables, name);
}

void vtkSluiceInPlaceReader::ClearVariables()
{
  this->Change().variables.clear();
}

void vtkSluiceInPlaceReader::AddTime(double time)
{
  this->Change().times.push_back(time);
}

void vtkSluiceInPlaceReader::ClearTimes()
{
  this->Change().times.clear();
}

void vtkSluiceInPlaceReader::AddUnit(const char* variable, const char* units)
{
  AddPair(this->Change().units, variable, units);
}

void vtkSluiceInPlaceReader::ClearUnits()
{
  this->Change().units.clear();
}

void vtkSluiceInPlaceReader::AddFixedIndex(const char* dimension, const char* index)
{
  AddPair(this->Change().fixed_indices, dimension, index);
}

void vtkSluiceInPlaceReader::ClearFixedIndices()
{
  this->Change().fixed_indices.clear();
}

void vtkSluiceInPlaceReader::AddCoordinateVariable(const char* name)
{
  AddName(this->Change().coordinate_variables, name);
}

void vtkSluiceInPlaceReader::ClearCoordinateVariables()
{
  this->Change().coordinate_variables.clear();
}

void vtkSluiceInPlaceReader::SetPositions(int positions)
{
  this->Change().positions =
    static_cast<sluice::Positions>(std::clamp<int>(positions, MAP, LON_LAT));
}

void vtkSluiceInPlaceReader::SetProjection(const char* text)
{
  this->Change().projection = text != nullptr ? text : "";
}

void vtkSluiceInPlaceReader::SetComponentDirections(int directions)
{
  this->Change().component_directions =
    static_cast<sluice::ComponentDirections>(std::clamp<int>(directions, FROM_METADATA, GRID_AXES));
}

void vtkSluiceInPlaceReader::SetAxisOrder(const char* letters)
{
  this->Change().axis_order = letters != nullptr ? letters : "";
}

void vtkSluiceInPlaceReader::SetOrigin(double x, double y, double z)
{
  this->Change().origin = { x, y, z };
}

void vtkSluiceInPlaceReader::SetSpacing(double x, double y, double z)
{
  this->Change().spacing = { x, y, z };
}

bool vtkSluiceInPlaceReader::HasSource() const
{
  return !this->Options->files.empty();
}

std::string vtkSluiceInPlaceReader::GetSourceIdentity(sluice::Job&) const
{
  return this->Options->Signature();
}

std::shared_ptr<sluice::PagedField> vtkSluiceInPlaceReader::OpenField(sluice::Job& job) const
{
  return std::make_shared<sluice::InPlaceField>(job, *this->Options);
}

std::unique_ptr<sluice::FieldView> vtkSluiceInPlaceReader::NewView(sluice::Job& job,
  const std::shared_ptr<sluice::PagedField>& field, const sluice::ShownRegion& region) const
{
  if (field->catalog().IsMesh())
  {
    std::unique_ptr<sluice::FieldView> view;
    job.Together([&]
      { view = std::make_unique<sluice::MeshFieldView>(field, region, this->Resolution != FULL); });
    return view;
  }
  const auto& files = static_cast<const sluice::InPlaceField&>(*field);
  const sluice::PreviewSource previews{ files.PreviewPoints(),
    std::bind_front(&sluice::InPlaceField::ReadPreview, &files) };
  return std::make_unique<sluice::ZonesView>(
    field, region, this->Resolution != FULL ? std::optional(previews) : std::nullopt);
}
