#include "Adaptor.h"

#include <mpi.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkInSituInitializationHelper.h>
#include <vtkInSituPipeline.h>
#include <vtkObjectFactory.h>
#include <vtkPVTrivialProducer.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

namespace adaptor {
namespace {

using InSitu = vtkInSituInitializationHelper;

// A ParaView that was built without Conduit reports at every step that it cannot steer. Messages
// are off for that, and this first pipeline turns them on again before the script runs.
class MessagesOn : public vtkInSituPipeline {
 public:
  static MessagesOn* New() { VTK_STANDARD_NEW_BODY(MessagesOn); }
  bool Execute(int, double) override {
    GlobalWarningDisplayOn();
    return true;
  }
};

}  // namespace

void Initialize(const std::string& script) {
  InSitu::Initialize(MPI_Comm_c2f(MPI_COMM_WORLD));
  InSitu::AddPipeline(vtkNew<MessagesOn>());
  InSitu::AddPipeline(script);
  auto* proxies = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
  const auto producer = vtk::TakeSmartPointer(proxies->NewProxy("sources", "PVTrivialProducer"));
  InSitu::SetProducer("flow", vtkSMSourceProxy::SafeDownCast(producer));
}

void Execute(int step, double time, const Channel& channel) {
  vtkNew<vtkImageData> piece;
  piece->SetDimensions(channel.columns(), channel.rows(), 1);
  piece->SetOrigin(channel.left(), 0, 0);
  piece->SetSpacing(channel.spacing(), channel.spacing(), 1);
  vtkNew<vtkFloatArray> velocity;
  velocity->SetName("Velocity");
  velocity->SetNumberOfComponents(3);
  velocity->SetNumberOfTuples(piece->GetNumberOfPoints());
  channel.Velocities(velocity->GetPointer(0));
  piece->GetPointData()->SetVectors(velocity);
  vtkNew<vtkPartitionedDataSet> pieces;
  pieces->SetPartition(0, piece);

  vtkSMSourceProxy* producer = InSitu::GetProducer("flow");
  vtkPVTrivialProducer::SafeDownCast(producer->GetClientSideObject())->SetOutput(pieces, time);
  InSitu::MarkProducerModified(producer);
  vtkObject::GlobalWarningDisplayOff();
  InSitu::ExecutePipelines(step, time);
}

void Finalize() { InSitu::Finalize(); }

}  // namespace adaptor
