paraview_add_plugin(Sluice
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_SERVER
  MODULES Sluice::Pipeline Sluice::Readers Sluice::Filters Sluice::FieldFilters Sluice::Writers
          Sluice::Proxies
  MODULE_FILES ${SLUICE_MODULE_FILES}
  SERVER_MANAGER_XML ReaderBases.xml Readers.xml InPlaceReader.xml WriterBases.xml Writers.xml
                     Extractors.xml Seeds.xml TracerBases.xml Physics.xml Tracers.xml
                     Analyses.xml Exponents.xml FieldFilters.xml
  XML_DOCUMENTATION OFF)
