// The library that ParaView opens. ParaView puts a plugin and all that it links in the process's
// global scope, where our netCDF, HDF5 and PROJ would take the place of the copies that Python's
// packages bring. So this one links only ParaView, and opens the real plugin in a scope of its own.
#include <dlfcn.h>
#include <vtkObject.h>
#include <vtkPVPlugin.h>

#include <string>

namespace {

// ParaView has no way for a plugin to fail, so this stands in for one that cannot be opened.
class BrokenPlugin final : public vtkPVPlugin {
 public:
  const char* GetPluginName() override { return "Sluice"; }
  const char* GetPluginVersionString() override { return "unknown"; }
  bool GetRequiredOnServer() override { return true; }
  bool GetRequiredOnClient() override { return false; }
  const char* GetRequiredPlugins() override { return ""; }
  const char* GetDescription() override { return "Sluice could not be loaded"; }
  const char* GetEULA() override { return nullptr; }
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): ParaView looks for this name.
C_EXPORT vtkPVPlugin* C_DECL pv_plugin_instance() {
  static BrokenPlugin broken;
  Dl_info own{};
  const std::string path = dladdr(&broken, &own) != 0 ? own.dli_fname : "";
  const std::string real = path.substr(0, path.rfind('/') + 1) + SLUICE_PLUGIN_LIBRARY;
  void* library = dlopen(real.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* instance = library != nullptr ? dlsym(library, "pv_plugin_instance_Sluice") : nullptr;
  if (instance != nullptr) return reinterpret_cast<vtkPVPlugin* (*)()>(instance)();
  const std::string message = std::string("Cannot load Sluice: ") + dlerror() + "\n";
  vtkOutputWindowDisplayErrorText(message.c_str());
  return &broken;
}
