# Built by ./dev bench, with the compiler that Viskores was built with.
cmake_minimum_required(VERSION 3.21)
project(ViskoresPeer CXX)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 17)
find_package(Viskores 1.2 REQUIRED QUIET)
add_executable(advect Advect.cxx)
target_link_libraries(advect PRIVATE viskores::filter_flow)
