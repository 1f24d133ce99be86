#include "Core/Sources/Derived/DerivedField.h"

#include "Core/Sources/Blocklets/Schema.h"
#include "Core/Sources/Derived/SeamlessValues.h"

namespace sluice {
namespace {

// So many pages are computed from one read of the input.
constexpr size_t kPagesPerRound = 32;

struct DerivedFacts : StepFacts {
  std::shared_ptr<const StepFacts> input;  // So that no other takes its address.

  [[nodiscard]] static int64_t Charge() { return 1; }
};

}  // namespace

struct DerivedField::Margin {
  Bytes page;

  [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(page); }
};

DerivedField::DerivedField(std::shared_ptr<PagedField> input, std::shared_ptr<PageSource> pages,
                           std::vector<DerivedArray> arrays)
    : input_(std::move(input)), pages_(std::move(pages)), catalog_(input_->catalog()) {
  for (DerivedArray& array : arrays) Add(std::move(array));
}

void DerivedField::Add(DerivedArray array) {
  ArrayInfo info = array.transform->result();
  CheckPageSize(catalog_, info);
  for (uint32_t zone = 0; zone < catalog_.ZoneCount(); ++zone) {
    const auto is_there = [&](uint32_t input) {
      return input_->catalog().arrays[input].IsIn(zone);
    };
    if (!std::ranges::all_of(array.inputs, is_there)) info.absent_from.push_back(zone);
  }
  const auto number =
      FindArray(catalog_.arrays, info.name, info.centering).value_or(catalog_.arrays.size());
  // New active vectors are the ones to trace, on points or cells.
  for (ArrayInfo& other : catalog_.arrays) other.roles &= ~info.roles;
  catalog_.arrays.resize(std::max<size_t>(catalog_.arrays.size(), number + 1));
  catalog_.arrays[number] = info;
  version_ = Checksum(AsBytes(array.transform->Signature()), version_);
  Computed& added = computed_[number] = {std::move(array)};
  if (!catalog_.IsMesh()) return;
  if (HasContinuousForm(info)) added.continuous = ContinuousMeans(*this, number);
  if (!added.array.is_pointwise) added.surface = SurfaceValues(*this, number);
}

int64_t DerivedField::ReserveMemory(int64_t /*index_bytes*/, int64_t budget_bytes) {
  const bool has_margins = std::ranges::any_of(computed_, [](const auto& entry) {
    return !entry.second.array.is_pointwise || entry.second.continuous;
  });
  const int64_t bytes = has_margins                        ? budget_bytes / 4
                        : FindCoordinates(catalog_.arrays) ? budget_bytes / 8
                                                           : 0;
  margins_.SetCapacity(bytes);
  return bytes;
}

std::shared_ptr<const StepFacts> DerivedField::FactsAt(uint32_t step) const {
  const auto input = pages_->FactsAt(step);
  return facts_.Get<DerivedFacts>({step, reinterpret_cast<uintptr_t>(input.get())}, [&] {
    auto facts = std::make_shared<DerivedFacts>();
    static_cast<StepFacts&>(*facts) = *input;
    facts->input = input;
    for (const auto& [number, computed] : computed_) AddFacts(*input, number, *facts);
    return facts;
  });
}

void DerivedField::AddFacts(const StepFacts& input, uint32_t number, StepFacts& facts) const {
  const DerivedArray& array = computed_.at(number).array;
  std::erase(facts.arrays, number);
  std::erase(facts.complete, number);
  std::erase_if(facts.absences, [&](const auto& absence) { return absence.first == number; });
  if (!std::ranges::all_of(array.inputs, [&](uint32_t each) { return input.Has(each); })) return;
  facts.arrays.push_back(number);
  if (array.is_finite &&
      std::ranges::all_of(array.inputs, [&](uint32_t each) { return input.IsComplete(each); }))
    facts.complete.push_back(number);
  for (const auto& [lacking, block] : input.absences) {
    if (std::ranges::count(array.inputs, lacking) > 0) facts.absences.emplace(number, block);
  }
}

bool DerivedField::MayDisagree(uint32_t step, uint32_t array) const {
  if (!IsComputed(array)) return pages_->MayDisagree(step, array);
  const DerivedArray& derived = computed_.at(array).array;
  return derived.is_pointwise && std::ranges::any_of(derived.inputs, [&](uint32_t input) {
           return pages_->MayDisagree(step, input);
         });
}

void DerivedField::Read(std::span<const Key> keys, const Deliver& deliver) {
  constexpr std::pair<uint32_t, uint32_t> kPassedOn{~0U, 0};
  std::map<std::pair<uint32_t, uint32_t>, std::vector<size_t>> by_array;
  for (size_t at = 0; at < keys.size(); ++at) {
    const Key& key = keys[at];
    if (!IsComputed(key.array)) {
      by_array[kPassedOn].push_back(at);
    } else if (catalog_.IsMesh() && mesh_layout_.IsAbsent(key)) {
      deliver(at, PageOfNothing(mesh_layout_.ShapeOf(key)));
    } else {
      by_array[{key.zone, key.array}].push_back(at);
    }
  }
  for (const auto& [which, all] : by_array) {
    const size_t most = which == kPassedOn ? all.size() : kPagesPerRound;
    for (size_t first = 0; first < all.size(); first += most) {
      const auto positions = std::span(all).subspan(first, std::min(most, all.size() - first));
      std::vector<Key> some;
      for (const size_t at : positions) some.push_back(keys[at]);
      const Deliver pass_on = [&](size_t at, ByteView page) { deliver(positions[at], page); };
      which == kPassedOn ? pages_->Read(some, pass_on) : Compute(some, pass_on);
    }
  }
}

void DerivedField::Compute(std::span<const Key> keys, const Deliver& deliver) {
  const Computed& computed = computed_.at(SourceOf(keys[0].array));
  const ArrayTransform* of_own = IsContinuous(keys[0].array)    ? computed.continuous.get()
                                 : keys[0].zone == kSurfaceZone ? computed.surface.get()
                                                                : nullptr;
  const ArrayTransform& transform = of_own != nullptr ? *of_own : *computed.array.transform;
  std::vector<std::vector<Key>> needs(keys.size());
  std::map<Key, std::shared_ptr<const Margin>> parts;
  std::vector<Key> absent;
  const auto name_of = [&](const Key& key) {
    return std::pair(of_own != nullptr && IsComputed(key.array), key);
  };
  for (size_t at = 0; at < keys.size(); ++at) {
    transform.ListPages(keys[at], needs[at]);
    for (const Key& key : needs[at]) {
      const auto [part, is_new] = parts.try_emplace(key);
      if (is_new) part->second = margins_.Find<Margin>(name_of(key));
      if (is_new && !part->second) absent.push_back(key);
    }
  }
  (of_own != nullptr ? *this : *pages_).Read(absent, [&](size_t at, ByteView page) {
    const Key& key = absent[at];
    auto part = parts[key] = std::make_shared<Margin>(Margin{{page.begin(), page.end()}});
    const bool is_used_once = of_own == nullptr && computed.array.is_pointwise &&
                              std::ranges::count(computed.array.inputs, key.array) > 0;
    if (!is_used_once) margins_.Get<Margin>(name_of(key), [&] { return part; });
  });
  Bytes page;
  for (size_t at = 0; at < keys.size(); ++at) {
    std::vector<ByteView> views;
    for (const Key& key : needs[at]) views.emplace_back(parts[key]->page);
    page.resize(transform.FrameBytes(keys[at]));
    transform.Fill(keys[at], views, page.data());
    deliver(at, page);
  }
}

}  // namespace sluice
