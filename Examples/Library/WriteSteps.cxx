// Writes a simulation's steps to run.blocklets, with no ParaView session.
//
// Under MPI, give VTK a global vtkMPIController first, and let each rank pass its own piece.
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSluiceBlockletWriter.h>

int main() {
  vtkNew<vtkImageData> grid;
  grid->SetDimensions(33, 33, 33);
  vtkNew<vtkDoubleArray> velocity;
  velocity->SetName("Velocity");
  velocity->SetNumberOfComponents(3);
  velocity->SetNumberOfTuples(grid->GetNumberOfPoints());
  grid->GetPointData()->SetVectors(velocity);

  vtkNew<vtkSluiceBlockletWriter> writer;
  writer->SetFileName("run.blocklets");
  writer->SetIncremental(true);
  writer->SetInputData(grid);
  for (int step = 0; step <= 4; ++step) {
    const double time = 0.5 * step;
    velocity->Fill(time);
    grid->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
    if (writer->Write() == 0) return 1;
  }
}
