/**
 * @class vtkSMSluiceSeedBoundsDomain
 * @brief The bounds of an input, whose default point in a sea is just under the surface.
 *
 * Most of the diagonal of a sea's bounds is under its bed.
 */
#ifndef vtkSMSluiceSeedBoundsDomain_h
#define vtkSMSluiceSeedBoundsDomain_h

#include "vtkSMSluiceBoundsDomain.h"

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceSeedBoundsDomain : public vtkSMSluiceBoundsDomain
{
public:
  static vtkSMSluiceSeedBoundsDomain* New();
  vtkTypeMacro(vtkSMSluiceSeedBoundsDomain, vtkSMSluiceBoundsDomain);

  vtkSMSluiceSeedBoundsDomain(const vtkSMSluiceSeedBoundsDomain&) = delete;
  void operator=(const vtkSMSluiceSeedBoundsDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;

protected:
  vtkSMSluiceSeedBoundsDomain() = default;
  ~vtkSMSluiceSeedBoundsDomain() override = default;
};

#endif
