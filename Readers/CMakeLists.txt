sluice_add_module(Sluice::Readers
  CLASSES
    vtkSluiceBlockletReader
    vtkSluicePagedReader
    vtkSluiceParticleReader
  SOURCES
    StoreView.cxx)
