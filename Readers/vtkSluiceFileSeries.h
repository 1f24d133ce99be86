/**
 * @class vtkSluiceFileSeries
 * @brief A series in time, of readers that each have one step. Plain VTK has no such class.
 */
#ifndef vtkSluiceFileSeries_h
#define vtkSluiceFileSeries_h

#include "vtkSluiceReadersModule.h"

#include <vtkDataObjectAlgorithm.h>
#include <vtkSmartPointer.h>

#include <map>

class VTKSLUICEREADERS_EXPORT vtkSluiceFileSeries : public vtkDataObjectAlgorithm
{
public:
  static vtkSluiceFileSeries* New();
  vtkTypeMacro(vtkSluiceFileSeries, vtkDataObjectAlgorithm);
  vtkSluiceFileSeries(const vtkSluiceFileSeries&) = delete;
  void operator=(const vtkSluiceFileSeries&) = delete;

  /// All readers must give one kind of data set. A reader's output is released once it is passed
  /// on.
  void AddStep(double time, vtkAlgorithm* reader);

protected:
  vtkSluiceFileSeries() { this->SetNumberOfInputPorts(0); }

  int RequestDataObject(
    vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;
  int RequestInformation(
    vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;

private:
  std::map<double, vtkSmartPointer<vtkAlgorithm>> Steps;
};

#endif
