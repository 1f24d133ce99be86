/**
 * @class vtkSluiceDerivedSource
 * @brief The base of filters that add arrays. Behind a paged source, they are paged sources too.
 *
 * They then compute each page as it is asked for, and show what their input shows, with the new
 * arrays. Behind any other source they are ordinary filters. After a failure the output is empty
 * and GetErrorCode() is not zero.
 */
#ifndef vtkSluiceDerivedSource_h
#define vtkSluiceDerivedSource_h

#include "vtkSluiceFieldFiltersModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <memory>

namespace sluice
{
struct Catalog;
class Derivation;
class Job;
}

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceDerivedSource : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluiceDerivedSource, vtkDataObjectAlgorithm);
  vtkSluiceDerivedSource(const vtkSluiceDerivedSource&) = delete;
  void operator=(const vtkSluiceDerivedSource&) = delete;

  /// These two let it give its preview to views only, and the full field to other consumers.
  void SetExecutive(vtkExecutive* executive) override;
  int ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputs,
    vtkInformationVector* outputs, int port, vtkMTimeType* time) override;

protected:
  vtkSluiceDerivedSource();
  ~vtkSluiceDerivedSource() override;

  vtkExecutive* CreateDefaultExecutive() override;
  int RequestDataObject(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  /// Throws sluice::Error, naming the property.
  virtual std::shared_ptr<const sluice::Derivation> NewDerivation(
    const sluice::Catalog& catalog) = 0;

private:
  void Open(sluice::Job& job);
  void AddArrays(sluice::Job& job, vtkDataObject* input, vtkDataObject* output);

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
