add_executable(SluicePlans EXCLUDE_FROM_ALL Plans.cxx)
target_link_libraries(SluicePlans PRIVATE Sluice::Core)
sluice_enable_warnings(SluicePlans)
