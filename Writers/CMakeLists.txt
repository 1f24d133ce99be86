sluice_add_module(Sluice::Writers
  CLASSES
    vtkSluiceBlockletWriter
    vtkSluiceParticleWriter
    vtkSluiceWriter
  SOURCES
    WriteSeries.cxx)
