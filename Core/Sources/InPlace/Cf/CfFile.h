// One NetCDF file or Zarr store, with its values and units as the CF conventions mean them.
#pragma once

#include "Core/Base/Units.h"
#include "Core/Sources/InPlace/Interpretation.h"
#include "Core/Sources/InPlace/VariableView.h"

namespace sluice {

// Failures throw Error. The options must outlive it.
class CfFile {
 public:
  CfFile(const OpenedFile& file, const InPlaceOptions& options);

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] const char* Format() const {
    return file_.files->IsZarr(file_.number) ? "Zarr" : "NetCDF";
  }
  [[nodiscard]] const InPlaceOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }

  // Null if there is none.
  [[nodiscard]] const Variable* Find(const std::string& name) const;
  [[nodiscard]] const Variable* CoordinateOf(const std::string& dimension) const;

  // An attribute of the whole file.
  [[nodiscard]] const Attribute& Global(std::string_view name) const;

  // Such as `"u" in "run.nc"`.
  [[nodiscard]] std::string Name(const Variable& variable) const {
    return Text(Quoted(variable.name), " in ", Quoted(path()));
  }

  // The user's, or else the file's.
  [[nodiscard]] std::string UnitsOf(const Variable& variable) const;

  // Throws, naming Units, unless it is a pure number or of one of those dimensions.
  [[nodiscard]] Unit UnitOf(const Variable& variable, std::string_view text,
                            std::initializer_list<Dimension> allowed) const;

  // View and Values both unpack, and give NaN for what is missing or out of its valid range
  // (sections 2.5.1 and 8.1).
  [[nodiscard]] LazyArray View(const Variable& variable, const AxisMap& map) const;
  [[nodiscard]] const std::vector<double>& Values(const Variable& variable) const;

  [[nodiscard]] std::string Letters(const Variable& variable) const {
    return ReadLetters(file_, variable);
  }

 private:
  OpenedFile file_;
  const InPlaceOptions& options_;
  std::vector<Variable> variables_;
  std::map<std::string, size_t> places_;
  mutable std::map<std::string, std::vector<double>> values_;
};

}  // namespace sluice
