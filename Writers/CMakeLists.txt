sluice_add_module(Sluice::Writers
  CLASSES
    vtkSluiceBlockletWriter
  SOURCES
    WriteSeries.cxx)
