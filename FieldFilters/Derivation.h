// The arrays that a filter adds to its input, and how they are computed.
#pragma once

#include <vtkDataSet.h>

#include "Core/Sources/Derived/DerivedField.h"

namespace sluice {

// It is made for one catalog's arrays and conventions. Immutable.
class Derivation {
 public:
  virtual ~Derivation() = default;

  // Two derivations have equal signatures only if they give the same arrays from the same input.
  [[nodiscard]] virtual std::string Signature() const = 0;
  [[nodiscard]] virtual std::vector<ArrayInfo> Inputs() const = 0;
  [[nodiscard]] virtual std::vector<ArrayInfo> Results() const = 0;
  [[nodiscard]] virtual bool IsPointwise() const = 0;

  // `source` has that catalog, and must outlive the result.
  [[nodiscard]] virtual std::vector<DerivedArray> OfPages(const PageSource& source) const = 0;
  // Inside Job::Together, for a data set that has the inputs. A gradient takes only a structured
  // one.
  virtual void AddTo(Job& job, vtkDataSet* leaf) const = 0;
  // Collective, for the ranks' pieces of data in memory.
  virtual void AddToPieces(Job& job, vtkDataObject* data) const;

  [[nodiscard]] bool HasInputs(vtkDataSet* leaf) const;
};

// Throws Error, naming ResultArrayName, for a name that is empty, or is that of a mask, the ghost
// array or the vertical coordinate.
void CheckResultName(const ArrayInfo& result, const Conventions& conventions);

// Calls AddTo for each leaf that has the inputs.
void AddToLeaves(Job& job, const Derivation& derivation, vtkDataObject* data);

// Collective. The arrays that any rank's leaves have.
std::vector<ArrayInfo> ArraysOfAllLeaves(Job& job, vtkDataObject* data);

}  // namespace sluice
