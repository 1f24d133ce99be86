// The levels of a layered mesh. They run from the top down, and each column has them all.
#pragma once

#include "Core/Sources/InPlace/Cf/CfVertical.h"
#include "Core/Sources/InPlace/Models/ModelVariables.h"
#include "Core/Sources/InPlace/Ugrid/NodeArrays.h"

namespace sluice {

// They are those at which the files have the velocity and, where that is at the centres of a sea's
// layers, its surface and its bed too. Failures throw Error.
class MeshLevels {
 public:
  // `velocity` has the levels along y.
  MeshLevels(const Placement& velocity, const SharedVariables& shared,
             const MeshTopology& topology);

  [[nodiscard]] bool is_flat() const { return given_ == 1; }
  // The variables that it will ask for.
  [[nodiscard]] std::set<std::string> Needs() const;
  // Whether a variable with that many levels can be put on these.
  [[nodiscard]] bool Takes(int64_t levels) const {
    return levels == 1 || (!is_flat() && (levels == given_ || levels == given_ + 1));
  }

  // The levels' heights at the nodes. It sets the conventions of z, and must come before AtLevels.
  LazyArray Heights(const ModelVariables& variables, Interpretation& found);
  // Index `part` along z of a variable, with a component for each level. It is NaN under the bed.
  [[nodiscard]] LazyArray AtLevels(const ModelVariables& variables, const std::string& name,
                                   Centering centering, int part = 0) const;

 private:
  // Puts NaN in the levels under the bed. The levels are in the file's order.
  [[nodiscard]] LazyArray Masked(const ModelVariables& variables, const LazyArray& columns,
                                 Centering centering) const;
  [[nodiscard]] LazyArray GivenHeights(const ModelVariables& variables,
                                       Interpretation& found) const;
  [[nodiscard]] LazyArray TermOf(const ModelVariables& variables, const std::string& term) const;
  [[nodiscard]] LazyArray WithSurfaceAndBed(const ModelVariables& variables,
                                            const LazyArray& heights) const;

  const SharedVariables& shared_;
  Placement velocity_;
  int64_t nodes_;
  int given_;
  Coordinate levels_;
  Coordinate heights_;
  std::optional<VerticalFormula> formula_;
  bool is_bottom_first_ = false;
  bool has_caps_ = false;
};

}  // namespace sluice
