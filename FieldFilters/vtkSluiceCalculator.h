/**
 * @class vtkSluiceCalculator
 * @brief Adds an array that is an expression of others, in the language of ParaView's Calculator.
 */
#ifndef vtkSluiceCalculator_h
#define vtkSluiceCalculator_h

#include "vtkSluiceDerivedSource.h"

#include <string>

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceCalculator : public vtkSluiceDerivedSource
{
public:
  static vtkSluiceCalculator* New();
  vtkTypeMacro(vtkSluiceCalculator, vtkSluiceDerivedSource);
  vtkSluiceCalculator(const vtkSluiceCalculator&) = delete;
  void operator=(const vtkSluiceCalculator&) = delete;

  /// With none, the input is passed on.
  vtkSetStdStringFromCharMacro(Function);
  vtkGetCharFromStdStringMacro(Function);

  /// It replaces any array of that name, and becomes the active scalars or vectors.
  vtkSetStdStringFromCharMacro(ResultArrayName);
  vtkGetCharFromStdStringMacro(ResultArrayName);

  /// AUTOMATIC takes point arrays if there are ones with all the names, and else cell arrays.
  enum AttributeTypes
  {
    AUTOMATIC = -1,
    POINT_DATA = 0,
    CELL_DATA = 1
  };
  vtkSetClampMacro(AttributeType, int, AUTOMATIC, CELL_DATA);
  vtkGetMacro(AttributeType, int);

  /// VTK_FLOAT or VTK_DOUBLE.
  vtkSetClampMacro(ResultArrayType, int, VTK_FLOAT, VTK_DOUBLE);
  vtkGetMacro(ResultArrayType, int);

  /// Stands in for results such as 1/0. Where an input has no value, the result is NaN.
  vtkSetMacro(ReplacementValue, double);
  vtkGetMacro(ReplacementValue, double);

protected:
  vtkSluiceCalculator() = default;

  std::shared_ptr<const sluice::Derivation> NewDerivation(const sluice::Catalog& catalog) override;

private:
  std::string Function;
  std::string ResultArrayName = "Result";
  int AttributeType = AUTOMATIC;
  int ResultArrayType = VTK_DOUBLE;
  double ReplacementValue = 0;
};

#endif
