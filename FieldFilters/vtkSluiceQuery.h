/**
 * @class vtkSluiceQuery
 * @brief What slices, contours and probes share: they read only the pages that they touch.
 *
 * Input 0 is a paged source, attached directly, or any grid or mesh. An update is collective over
 * the global controller. After a failure, the output is empty on every rank and GetErrorCode() is
 * not zero.
 */
#ifndef vtkSluiceQuery_h
#define vtkSluiceQuery_h

#include "vtkSluiceFieldFiltersModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sluice
{
class FieldInput;
class MeshHolder;
}

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceQuery : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluiceQuery, vtkDataObjectAlgorithm);
  vtkSluiceQuery(const vtkSluiceQuery&) = delete;
  void operator=(const vtkSluiceQuery&) = delete;

  /// The arrays to output; none means all.
  void AddArray(const char* name);
  void ClearArrays();

  /// 0 uses the cores this rank may use.
  vtkSetMacro(Threads, int);
  vtkGetMacro(Threads, int);

protected:
  vtkSluiceQuery();
  ~vtkSluiceQuery() override;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  /// Fills the output, and leaves the input open. Throws sluice::Error on all ranks.
  virtual void Query(
    sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output) = 0;

  std::vector<std::string> Arrays;

private:
  int Threads = 0;
  std::unique_ptr<sluice::MeshHolder> Holder;
};

#endif
