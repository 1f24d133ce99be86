# Builds by itself: cmake -S Examples/Catalyst -B build/catalyst
cmake_minimum_required(VERSION 3.21)
project(VortexStreet LANGUAGES C CXX)

if (NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif ()
set(HDF5_PREFER_PARALLEL ON)
find_package(ParaView REQUIRED
  COMPONENTS InSitu PythonCatalyst RemotingAnimation RemotingApplication RemotingViews)
find_package(MPI REQUIRED COMPONENTS C)

add_executable(vortex_street Adaptor.cxx Channel.cxx Main.cxx)
target_compile_features(vortex_street PRIVATE cxx_std_20)
target_compile_definitions(vortex_street PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(vortex_street PRIVATE ParaView::InSitu ParaView::RemotingServerManager MPI::MPI_C)
