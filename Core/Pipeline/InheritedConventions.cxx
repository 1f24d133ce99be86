#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>

#include <map>

#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {
namespace {

bool SaysNothing(const Conventions& conventions) { return conventions == Conventions(); }

// A probe takes its points and field data from its first input, and its arrays from the second.
bool IsProbe(vtkAlgorithm* filter) {
  return filter->IsA("vtkResampleWithDataSet") || filter->IsA("vtkProbeFilter") ||
         filter->IsA("vtkPointInterpolator");
}

Conventions ConventionsHeldBy(const Port& port) {
  const PagedHandle* source = PagedHandle::In(port.Info());
  if (source != nullptr && source->field()) return source->field()->catalog().conventions;
  vtkDataObject* data = vtkDataObject::GetData(port.Info());
  if (data == nullptr) return {};
  const Conventions own = ReadConventions(data->GetFieldData());
  const std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(data);
  return leaves.empty() ? own : ReadConventions(leaves[0]->GetFieldData()).Over(own);
}

// What stays true of a field that has been cut or resampled. Its points are then at their heights,
// and need not span a period.
Conventions BehindFilter(Conventions conventions) {
  conventions.z_is_pressure = conventions.MetersPerUnitOfZ() == 0;
  conventions.vertical.clear();
  conventions.period = {};
  return conventions;
}

// Times may have different origins, and still mean the same to a tracer.
bool AgreeOnUnits(const Conventions& a, const Conventions& b) {
  const auto units = [](const Conventions& of) {
    return std::tuple(of.IsGeographic(), of.seconds_per_time_unit,
                      of.time_units.substr(0, of.time_units.find(" since")),
                      of.MetersPerLengthUnit());
  };
  return units(a) == units(b);
}

class SourceSearch {
 public:
  struct Found {
    Conventions conventions;
    bool is_overruled = false;  // The output's own field data is that of a probe's other input.
    bool is_ambiguous = false;
  };

  // For an output whose own field data is not consulted.
  Found Behind(const Port& port) {
    vtkAlgorithm* filter = port.algorithm;
    if (const auto known = found_.find(filter); known != found_.end()) return known->second;
    Found all{.is_overruled = IsProbe(filter)};
    // A tracer's output has other arrays, and other times.
    const int ports = filter->IsA("vtkSluiceTracer") ? 0 : filter->GetNumberOfInputPorts();
    for (int input = IsProbe(filter) ? 1 : 0; input < ports; ++input) {
      for (int at = 0; at < filter->GetNumberOfInputConnections(input); ++at) {
        Port producer;
        producer.algorithm = filter->GetInputAlgorithm(input, at, producer.index);
        Add(At(producer), all);
      }
    }
    return found_[filter] = all;
  }

 private:
  Found At(const Port& port) {
    Found behind = Behind(port);
    if (behind.is_overruled && !SaysNothing(behind.conventions)) return behind;
    const Conventions held = ConventionsHeldBy(port);
    return SaysNothing(held) ? behind : Found{held};
  }

  static void Add(const Found& one, Found& all) {
    if (SaysNothing(one.conventions)) return;
    all.is_overruled |= one.is_overruled;
    all.is_ambiguous |= one.is_ambiguous;
    if (SaysNothing(all.conventions)) all.conventions = one.conventions;
    all.is_ambiguous |= !AgreeOnUnits(all.conventions, one.conventions);
  }

  std::map<vtkAlgorithm*, Found> found_;
};

}  // namespace

Conventions InheritedConventions(Job& job, vtkAlgorithm* consumer, const Conventions& own,
                                 const InputPlace& place) {
  Bytes mine;
  job.Together([&] {
    Port input;
    input.algorithm = consumer->GetInputAlgorithm(place.port, place.connection, input.index);
    const SourceSearch::Found found = SourceSearch().Behind(input);
    if (SaysNothing(found.conventions) || (!found.is_overruled && !SaysNothing(own))) return;
    if (found.is_ambiguous) {
      throw Error(
          "Input is made from sources whose coordinates or units differ, and does not say which ",
          "hold for it. Give it the field data SluiceCoordinates and SluiceSecondsPerTimeUnit.");
    }
    const Catalog catalog{{Zone()}, {1, 1, 1}, {}, {}, BehindFilter(found.conventions)};
    AppendSequence(mine, EncodeSchema({catalog, ChoosePreviewPoints(catalog.zones)}));
  });
  // A rank with no piece of the source has not seen its field data.
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), mine)) {
    Conventions inherited = DecodeSchema(ByteReader(theirs).String(), "Input").catalog.conventions;
    inherited.period = own.period;
    return inherited;
  }
  return own;
}

}  // namespace sluice
