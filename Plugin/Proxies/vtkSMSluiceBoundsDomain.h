/**
 * @class vtkSMSluiceBoundsDomain
 * @brief The bounds of an input, which give a default only if it has been updated.
 *
 * ParaView's own gives one from the inverted bounds of no data. Here the property then keeps the
 * value that tells its filter to look at the data itself.
 */
#ifndef vtkSMSluiceBoundsDomain_h
#define vtkSMSluiceBoundsDomain_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMBoundsDomain.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceBoundsDomain : public vtkSMBoundsDomain
{
public:
  static vtkSMSluiceBoundsDomain* New();
  vtkTypeMacro(vtkSMSluiceBoundsDomain, vtkSMBoundsDomain);

  vtkSMSluiceBoundsDomain(const vtkSMSluiceBoundsDomain&) = delete;
  void operator=(const vtkSMSluiceBoundsDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;

protected:
  vtkSMSluiceBoundsDomain() = default;
  ~vtkSMSluiceBoundsDomain() override = default;
};

#endif
