/**
 * @class vtkSluiceProbe
 * @brief Finds a field's values at some points, at full resolution.
 *
 * The points are those of input 1, and the output is a copy of it with the values and
 * vtkValidPointMask. Without that input they lie on a line, and have their arc_length too.
 */
#ifndef vtkSluiceProbe_h
#define vtkSluiceProbe_h

#include "vtkSluiceQuery.h"

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceProbe : public vtkSluiceQuery
{
public:
  static vtkSluiceProbe* New();
  vtkTypeMacro(vtkSluiceProbe, vtkSluiceQuery);
  vtkSluiceProbe(const vtkSluiceProbe&) = delete;
  void operator=(const vtkSluiceProbe&) = delete;

  void RemoveSource() { this->SetInputConnection(1, nullptr); }

  /// The ends of the line, and its number of segments. A Resolution of 0 probes Point1 alone.
  vtkSetVector3Macro(Point1, double);
  vtkGetVector3Macro(Point1, double);
  vtkSetVector3Macro(Point2, double);
  vtkGetVector3Macro(Point2, double);
  vtkSetMacro(Resolution, int);
  vtkGetMacro(Resolution, int);

  /// The output is then a table, with a row for each point at each time step.
  vtkSetMacro(OverTime, bool);
  vtkGetMacro(OverTime, bool);

protected:
  vtkSluiceProbe() { this->SetNumberOfInputPorts(2); }

  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  void Query(sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output) override;

private:
  bool HasSource() { return this->GetNumberOfInputConnections(1) > 0; }

  double Point1[3] = { 0, 0, 0 };
  double Point2[3] = { 1, 1, 1 };
  int Resolution = 1000;
  bool OverTime = false;
};

#endif
