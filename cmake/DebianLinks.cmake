# CPack runs this on the staged files, so that the package needs no environment variables.
set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
# The only folder that ParaView searches by itself is "plugins" beside its programs.
file(MAKE_DIRECTORY "${usr}/bin/plugins")
file(CREATE_LINK "../../${CPACK_SLUICE_PLUGIN_DIR}" "${usr}/bin/plugins/Sluice" SYMBOLIC)
file(MAKE_DIRECTORY "${usr}/lib/python3/dist-packages")
file(CREATE_LINK "../../../${CPACK_SLUICE_PLUGIN_DIR}/../python/sluice"
  "${usr}/lib/python3/dist-packages/sluice" SYMBOLIC)
