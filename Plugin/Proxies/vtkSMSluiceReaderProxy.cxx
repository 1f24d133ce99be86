#include "vtkSMSluiceReaderProxy.h"

#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyIterator.h>

#include <algorithm>
#include <cmath>

vtkStandardNewMacro(vtkSMSluiceReaderProxy);

// Starts to watch the render views for a reset of the camera. A view is made before the
// representations in it, so it exists by the time that one of them consumes this reader.
void vtkSMSluiceReaderProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy)
{
  this->Superclass::AddConsumer(property, proxy);
  if (proxy == nullptr || !proxy->IsA("vtkSMRepresentationProxy"))
  {
    return;
  }
  vtkNew<vtkSMProxyIterator> views;
  views->SetSessionProxyManager(this->GetSessionProxyManager());
  views->SetModeToOneGroup();
  for (views->Begin("views"); views->IsAtEnd() == 0; views->Next())
  {
    vtkSMProxy* view = views->GetProxy();
    if (view->IsA("vtkSMRenderViewProxy") &&
      std::count(this->WatchedViews.begin(), this->WatchedViews.end(), view) == 0)
    {
      this->WatchedViews.emplace_back(view);
      vtkObject::SafeDownCast(view->GetClientSideObject())
        ->AddObserver(vtkCommand::ResetCameraEvent, this, &vtkSMSluiceReaderProxy::FitCameraToMap);
    }
  }
}

// It acts only if the camera looks straight down, and has been fitted to this field's needle.
void vtkSMSluiceReaderProxy::FitCameraToMap(vtkObject* view, unsigned long, void*)
{
  const auto proxy = std::find_if(this->WatchedViews.begin(), this->WatchedViews.end(),
    [&](vtkSMProxy* each) { return each != nullptr && each->GetClientSideObject() == view; });
  vtkPVDataInformation* data = this->GetDataInformation();
  const double* sides = data->GetBounds();
  const double width = std::hypot(sides[1] - sides[0], sides[3] - sides[2]) / 2;
  const double height = (sides[5] - sides[4]) / 2;
  if (proxy == this->WatchedViews.end() || height < 3 * width ||
    data->GetFieldDataInformation()->GetArrayInformation("SluiceCoordinates") == nullptr)
  {
    return;
  }
  vtkSMProxy* shown = *proxy;
  shown->UpdatePropertyInformation();
  const auto eye = vtkSMPropertyHelper(shown, "CameraPositionInfo").GetDoubleArray();
  const auto focus = vtkSMPropertyHelper(shown, "CameraFocalPointInfo").GetDoubleArray();
  const double scale = vtkSMPropertyHelper(shown, "CameraParallelScaleInfo").GetAsDouble();
  if (eye[0] != focus[0] || eye[1] != focus[1] || scale < 3 * width ||
    std::hypot(focus[0] - sides[0], focus[1] - sides[2]) > 2 * width)
  {
    return;
  }
  vtkSMPropertyHelper(shown, "CameraParallelProjection").Set(1);
  vtkSMPropertyHelper(shown, "CameraParallelScale").Set(width);
  shown->UpdateProperty("CameraParallelProjection");
  shown->UpdateProperty("CameraParallelScale", 1);
}
