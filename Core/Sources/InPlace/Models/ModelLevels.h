// The levels between a model's layers, and the velocity through them.
#pragma once

#include "Core/Sources/InPlace/Cf/CfVertical.h"
#include "Core/Sources/InPlace/Models/CellColumns.h"

namespace sluice {

// Level n is the lower face of layer n, by index. Failures throw Error.
class ModelLevels {
 public:
  // Finds what it needs, and reads no array that changes.
  explicit ModelLevels(Arrangement& grid);

  [[nodiscard]] bool is_flat() const { return layers_.size == 1; }
  [[nodiscard]] int64_t layers() const { return layers_.size; }
  [[nodiscard]] bool follows_terrain() const { return formula_ || !heights_.empty(); }
  // The variables that it will ask for.
  [[nodiscard]] std::set<std::string> Needs() const;
  // Sets the site's shift along z. Returns false if it is on neither the layers nor the levels.
  bool PlaceAlongZ(Site& site) const;

  // The z of each level, or the one of a flat grid. Where the levels follow the terrain, they are
  // only their numbers. It sets the conventions of z.
  std::vector<double> Describe(Interpretation& found) const;
  // For levels that follow the terrain: their heights at the cells' corners. `wet` is a mask of the
  // centres, from position -1/2 on.
  [[nodiscard]] LazyArray Heights(const CellColumns& columns, const ModelVariables& variables,
                                  const std::optional<LazyArray>& wet, Interpretation& found) const;

  struct Rising {
    LazyArray values;  // At the levels, along z, in SI units, with NaN at the bed and the surface.
    bool is_omega = false;
    std::string name;
  };
  // Nothing if the files have no vertical velocity.
  [[nodiscard]] std::optional<Rising> Velocity(const CellColumns& columns,
                                               const ModelVariables& variables,
                                               Interpretation& found) const;

 private:
  void FindInterfaces(Arrangement& grid);
  void FindFormula();
  [[nodiscard]] std::vector<double> FlatLevels() const;
  [[nodiscard]] std::optional<LazyArray> ValuesAlongLevels(const std::string& name) const;
  [[nodiscard]] LazyArray HeightsAtCentres(const CellColumns& columns,
                                           const ModelVariables& variables,
                                           Interpretation& found) const;
  // Whether the first and the last level are the ground or the sea's surface.
  [[nodiscard]] std::array<bool, 2> ClosedEnds(const Conventions& conventions) const;
  [[nodiscard]] bool IsSea() const;

  const Arrangement& grid_;
  CfAxis layers_;
  CfAxis interfaces_;  // Of size 1 if the files have none.
  double interface_shift_ = 0;
  std::optional<Site> third_;
  std::vector<Site> heights_;
  std::optional<VerticalFormula> formula_;
  bool is_formula_of_layers_ = false;
};

}  // namespace sluice
