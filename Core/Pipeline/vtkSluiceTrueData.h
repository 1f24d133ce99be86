/**
 * @class vtkSluiceTrueData
 * @brief Gives filters and writers the data of which a reader shows only a preview or a sample.
 *
 * Readers insert it themselves, unseen: see TrueDataRoute.h. It updates the reader's own output
 * too, since ParaView takes an input to be up to date once its consumer is.
 */
#ifndef vtkSluiceTrueData_h
#define vtkSluiceTrueData_h

#include "vtkSluicePipelineModule.h"

#include <vtkPassInputTypeAlgorithm.h>

namespace sluice
{
class TrueDataRoute;
}

class VTKSLUICEPIPELINE_EXPORT vtkSluiceTrueData : public vtkPassInputTypeAlgorithm
{
public:
  static vtkSluiceTrueData* New();
  vtkTypeMacro(vtkSluiceTrueData, vtkPassInputTypeAlgorithm);
  vtkSluiceTrueData(const vtkSluiceTrueData&) = delete;
  void operator=(const vtkSluiceTrueData&) = delete;

protected:
  vtkSluiceTrueData();
  ~vtkSluiceTrueData() override = default;

  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  friend class sluice::TrueDataRoute;

  /// The connection to the reader keeps its route alive.
  void Serve(vtkAlgorithm* reader, const sluice::TrueDataRoute* route);
  void NoteNewConsumers();
  bool ReadsItself() const;
  bool HasCountsThatUpsetFetch();
  void ShareProgress();
  void WarnOfPickedIds();

  const sluice::TrueDataRoute* Route = nullptr;
};

#endif
