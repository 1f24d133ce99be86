sluice_add_module(Sluice::Readers
  CLASSES
    vtkSluiceBlockletReader
  SOURCES
    StoreView.cxx)
