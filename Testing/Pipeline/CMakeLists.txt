# The same pytest files run in pvpython, and in pvbatch on several ranks, where rank 0 drives.
set(environment
  "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}"
  "SLUICE_PVPYTHON=$<TARGET_FILE:ParaView::pvpython>"
  "SLUICE_PVBATCH=$<TARGET_FILE:ParaView::pvbatch>"
  "SLUICE_PARAVIEW_DIR=${ParaView_DIR}"
  "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
  no_proxy=127.0.0.1
  PYTHONDONTWRITEBYTECODE=1)
if (PARAVIEW_USE_MPI)
  list(APPEND environment
    "SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE}"
    # For Open MPI: tests run in containers as root, on more ranks than there are cores.
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1)
endif ()

function(sluice_add_pytest name label ranks)
  set(launcher "$<TARGET_FILE:ParaView::pvpython>")
  if (ranks GREATER 1)
    set(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} "$<TARGET_FILE:ParaView::pvbatch>")
  endif ()
  add_test(NAME ${name}
    COMMAND ${launcher} "${CMAKE_CURRENT_SOURCE_DIR}/run_pytest.py" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES
    LABELS ${label}
    PROCESSORS ${ranks}
    TIMEOUT 1800
    ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in")
endfunction()

foreach (topic IN ITEMS aborts bad_input cases curvilinear destinations ftle in_place layers live masks particles
                       particle_faults particle_queries patches periods prefetch real_data
                       real_grids remote service store streaks tiers tracers zones)
  sluice_add_pytest(pipeline.${topic} pipeline 1 test_${topic}.py)
  if (PARAVIEW_USE_MPI)
    sluice_add_pytest(mpi.3.${topic} mpi 3 test_${topic}.py)
  endif ()
endforeach ()
if (PARAVIEW_USE_MPI)
  sluice_add_pytest(mpi.2.bad_input mpi 2 test_bad_input.py)
  sluice_add_pytest(mpi.3.peers mpi 3 test_peers.py)
  sluice_add_pytest(mpi.rank_counts mpi 1 test_rank_counts.py)
  sluice_add_pytest(mpi.particle_ranks mpi 1 test_particle_ranks.py)
  sluice_add_pytest(mpi.patch_ranks mpi 1 test_patch_ranks.py)
endif ()
sluice_add_pytest(pipeline.netcdf pipeline 1 test_netcdf.py)
sluice_add_pytest(pipeline.in_place_data pipeline 1 test_in_place_data.py)
sluice_add_pytest(pipeline.command pipeline 1 test_command.py)
sluice_add_pytest(pipeline.processes pipeline 1 test_processes.py)
sluice_add_pytest(pipeline.shared_caches pipeline 1 test_shared_caches.py)
sluice_add_pytest(pipeline.extractors pipeline 1 test_extractors.py)
sluice_add_pytest(examples.catalyst example 1 test_catalyst_examples.py)
sluice_add_pytest(pipeline.releases pipeline 1 test_releases.py)
sluice_add_pytest(examples.manual example 1 test_manual.py)
sluice_add_pytest(examples example 1 test_examples.py)
sluice_add_pytest(pipeline.kills pipeline 1 test_kills.py --capture=no)
sluice_add_pytest(pipeline.proxies pipeline 1 test_proxies.py)
sluice_add_pytest(pipeline.client_server pipeline 1 test_client_server.py)
sluice_add_pytest(installed install 1 test_installed.py)
sluice_add_pytest(gui gui 1 test_gui.py)
