# The same pytest files run in pvpython, and in pvbatch on several ranks, where rank 0 drives.
set(environment
  "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}"
  "SLUICE_PVPYTHON=$<TARGET_FILE:ParaView::pvpython>"
  "SLUICE_PVBATCH=$<TARGET_FILE:ParaView::pvbatch>"
  "SLUICE_PARAVIEW_DIR=${ParaView_DIR}"
  "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
  no_proxy=127.0.0.1
  OPENBLAS_NUM_THREADS=1
  # Without bytecode, each launch would compile NumPy, pytest and ParaView's modules again.
  PYTHONDONTWRITEBYTECODE=
  "PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/bytecode")
if (PARAVIEW_USE_MPI)
  add_library(SluiceSleepForYield MODULE SleepForYield.cxx)
  list(APPEND environment
    "SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE}"
    # For Open MPI: tests run in containers as root, on more ranks than there are cores.
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    "OMPI_MCA_mca_base_env_list=LD_PRELOAD=$<TARGET_FILE:SluiceSleepForYield>"
    # All ranks are on this machine, and looking for networks takes a second of every launch.
    OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader)
endif ()

# sluice_add_pytest(NAME [RANKS count] [STRESS] TOPICS topic... [OPTIONS option...])
# Runs test_<topic>.py of all topics in one launch of ParaView, as a launch takes seconds. The label
# is NAME up to its first dot. With STRESS, only ./dev stress runs it.
function(sluice_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg STRESS RANKS "TOPICS;OPTIONS")
  set(launcher "$<TARGET_FILE:ParaView::pvpython>")
  if (arg_RANKS)
    set(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${arg_RANKS} "$<TARGET_FILE:ParaView::pvbatch>")
  endif ()
  set(only)
  if (arg_STRESS)
    set(only CONFIGURATIONS stress)
  endif ()
  set_property(DIRECTORY APPEND PROPERTY SLUICE_TOPICS ${arg_TOPICS})
  list(TRANSFORM arg_TOPICS REPLACE ".+" "test_\\0.py")
  add_test(NAME ${name} ${only}
    COMMAND ${launcher} "${CMAKE_CURRENT_SOURCE_DIR}/run_pytest.py" ${arg_TOPICS} ${arg_OPTIONS}
      "--junitxml=${CMAKE_CURRENT_BINARY_DIR}/reports/${name}.xml"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REGEX REPLACE "\\..*" "" label ${name})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label}
    TIMEOUT 1800
    ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in")
endfunction()

# The longest come first, so that the cores end together.
sluice_add_pytest(gui TOPICS gui)
sluice_add_pytest(example.scripts TOPICS examples)
sluice_add_pytest(example.catalyst TOPICS catalyst_examples)
sluice_add_pytest(example.manual TOPICS manual)
sluice_add_pytest(pipeline.command TOPICS command converting raising trace_command)
sluice_add_pytest(pipeline.catalyst TOPICS extractors client_server)
sluice_add_pytest(pipeline.mutations TOPICS mutations)
sluice_add_pytest(install TOPICS installed)

set(tracing aborts cases cubic curvilinear defaults destinations earth ftle layers live masks periods
  real_data real_grids step_control streaks tracers zones)
set(stores bad_input particle_faults particle_queries particles patches previews safe_writes store)
set(files coordinates file_formats file_times in_place maps)
set(meshes changing_meshes meshes real_meshes stored_meshes)
set(models real_models repeating staggered ugrid zarr)
set(physics animation diffusion drift inertia seed_arrays walls watching)
set(exploring calculator contours gradients probes reader_choices slices tolerances)
set(results functions recording trajectories)
set(caches busy_servers prefetch remote service tiers)
foreach (group IN ITEMS tracing exploring stores meshes physics results files models caches)
  sluice_add_pytest(pipeline.${group} TOPICS ${${group}})
  if (PARAVIEW_USE_MPI)
    sluice_add_pytest(mpi.all.${group} RANKS 3 STRESS TOPICS ${${group}})
  endif ()
endforeach ()
if (PARAVIEW_USE_MPI)
  sluice_add_pytest(mpi.tracing RANKS 3 TOPICS ${tracing} ${meshes} ${physics} peers OPTIONS -m ranks)
  sluice_add_pytest(mpi.data RANKS 3 TOPICS ${stores} ${files} ${models} ${caches} OPTIONS -m ranks)
  sluice_add_pytest(mpi.exploring RANKS 3 TOPICS ${exploring} ${results} OPTIONS -m ranks)
  sluice_add_pytest(mpi.all.two RANKS 2 STRESS TOPICS bad_input)
  sluice_add_pytest(mpi.hosts STRESS TOPICS hosts)
  sluice_add_pytest(mpi.counts TOPICS rank_counts particle_ranks patch_ranks)
endif ()
sluice_add_pytest(pipeline.processes TOPICS process_limits processes shared_caches)
sluice_add_pytest(pipeline.kills TOPICS kills OPTIONS --capture=no)
sluice_add_pytest(pipeline.netcdf TOPICS in_place_data netcdf)
sluice_add_pytest(pipeline.promises TOPICS proxies releases)

# No file is forgotten. ./dev compat runs test_optional.py.
get_property(topics DIRECTORY PROPERTY SLUICE_TOPICS)
file(GLOB left_out CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
list(TRANSFORM left_out REPLACE "^test_(.+)\\.py$" "\\1")
list(REMOVE_ITEM left_out optional ${topics})
if (PARAVIEW_USE_MPI AND left_out)
  message(FATAL_ERROR "No test runs these topics: ${left_out}")
endif ()
