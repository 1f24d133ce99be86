#include "vtkSMSluiceBlockNamesDomain.h"

#include "Core/Base/Words.h"

#include <vtkDataAssembly.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>

#include <algorithm>

vtkStandardNewMacro(vtkSMSluiceBlockNamesDomain);

// Inlets go first, since the first name is the default. The hierarchy does not say which blocks are
// volumes, so those are known only by OpenFOAM's name for them.
void vtkSMSluiceBlockNamesDomain::Update(vtkSMProperty*)
{
  vtkPVDataInformation* input = this->GetInputDataInformation("Input");
  vtkDataAssembly* blocks = input != nullptr ? input->GetHierarchy() : nullptr;
  std::vector<std::string> names;
  for (const int node : blocks != nullptr ? blocks->GetChildNodes(0) : std::vector<int>())
  {
    const std::string name = blocks->GetAttributeOrDefault(node, "label", "");
    if (blocks->GetNumberOfChildren(node) == 0 && !name.empty() && name != "internalMesh" &&
      std::ranges::count(names, name) == 0)
    {
      names.push_back(name);
    }
  }
  std::stable_partition(names.begin(), names.end(),
    [](const std::string& name)
    { return sluice::Lowered(name).find("inlet") != std::string::npos; });
  this->SetStrings(names);
}
