sluice_add_module(Sluice::Readers
  CLASSES
    vtkSluiceBlockletReader
    vtkSluicePagedReader
  SOURCES
    StoreView.cxx)
