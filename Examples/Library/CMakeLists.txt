# Builds against an installed Sluice: cmake -S Examples/Library -B build/library -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(WriteSteps LANGUAGES C CXX)

find_package(Sluice REQUIRED)

add_executable(write_steps WriteSteps.cxx)
target_link_libraries(write_steps PRIVATE Sluice::Writers)
