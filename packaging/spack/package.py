"""A Spack recipe. Copy it into a repository as packages/sluice/package.py."""

from typing import Any

from spack.package import CMakePackage, depends_on, variant, version


class Sluice(CMakePackage):
    """A ParaView plugin for flow and particle data that is too big for memory."""

    # Build a checkout with: spack dev-build sluice@main
    has_code = False
    version("main")

    variant("curl", default=True, description="Open data sets by URL")
    variant("hiredis", default=True, description="Cache pages in Redis")
    variant("netcdf", default=True, description="Read NetCDF files in place")

    for tool in ("c", "cxx", "cmake@3.21:", "pkgconfig"):
        depends_on(tool, type="build")
    depends_on("paraview@5.11: +python +development_files")
    for library in (
        "c-blosc",
        "hdf5",
        "highway",
        "jsoncpp",
        "proj@8:",
        "protobuf",
        "udunits",
        "xxhash@0.8:",
        "zfp",
        "zlib-api",
        "zstd",
    ):
        depends_on(library)
    depends_on("curl@7.68:", when="+curl")
    depends_on("hiredis", when="+hiredis")
    depends_on("netcdf-c@4.8:", when="+netcdf")

    def cmake_args(self) -> list[str]:
        return [
            self.define("BUILD_TESTING", False),
            self.define("CMAKE_INSTALL_LIBDIR", "lib"),
            *(
                self.define_from_variant(f"SLUICE_USE_{name.upper()}", name)
                for name in ("curl", "hiredis", "netcdf")
            ),
        ]

    def setup_run_environment(self, env: Any) -> None:
        env.prepend_path("PV_PLUGIN_PATH", self.prefix.lib.sluice.Sluice)
        env.prepend_path("PYTHONPATH", self.prefix.lib.sluice.python)
