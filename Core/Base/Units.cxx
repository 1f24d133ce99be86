#include "Core/Base/Units.h"

#include <udunits2.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <memory>
#include <mutex>
#include <span>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kMaxUnitLetters = 256;

using Spelling = std::pair<std::string_view, std::string_view>;

// Words in any case that UDUNITS-2 lacks, or reads otherwise than people mean: to it "mb" is a
// millibarn, "mph" a milliphot and "nmi" a nanomile.
constexpr std::array<Spelling, 18> kMeantWords{{
    {"gpm mtr", "m"},
    {"nmi", "nautical_mile"},
    {"kn kns", "knot"},
    {"mps", "(m/s)"},
    {"cmps", "(cm/s)"},
    {"fps", "(ft/s)"},
    {"mph", "(mile/h)"},
    {"kph kmh kmph", "(km/h)"},
    {"pa", "Pa"},
    {"hpa", "hPa"},
    {"kpa", "kPa"},
    {"mb mbs mbars", "mbar"},
    {"cb", "cbar"},
    {"db dbars", "dbar"},
    {"mins", "min"},
    {"hrs", "h"},
    {"none nondimensional dimensionless unitless", "(1)"},
    {"level levels layer layers sigma sigma_level index", "(1)"},
}};

// Whole units whose space has been left out. Alone, "ms-1" never means "per millisecond".
constexpr std::array<Spelling, 7> kMeantUnits{{{"-", "1"},
                                               {"ms-1 msec-1", "m/s"},
                                               {"cms-1 cmsec-1", "cm/s"},
                                               {"mms-1", "mm/s"},
                                               {"kmh-1 kmhr-1", "km/h"},
                                               {"pas-1", "Pa/s"},
                                               {"hpas-1 mbs-1", "hPa/s"}}};

// Powers as TeX and typesetters write them.
constexpr std::array<Spelling, 13> kPowerMarks{{{"**", ""},
                                                {"^", ""},
                                                {"{", ""},
                                                {"}", ""},
                                                {"$", ""},
                                                {"\u2212", "-"},
                                                {"\u207B", "-"},
                                                {"\u00B9", "1"},
                                                {"\u00B2", "2"},
                                                {"(-1)", "-1"},
                                                {" -1", "-1"},
                                                {"_per_", " per "},
                                                {"\u00A0", " "}}};

std::optional<std::string> MeantBy(std::string_view text, std::span<const Spelling> spellings) {
  for (const auto& [written, meant] : spellings) {
    if (std::ranges::count(SplitWords(written), Lowered(text)) > 0) return std::string(meant);
  }
  return std::nullopt;
}

// Held around each use of UDUNITS-2, which is not thread-safe, prints its errors, and reads numbers
// by the locale.
class UdunitsTurn {
 public:
  UdunitsTurn() = default;
  UdunitsTurn(const UdunitsTurn&) = delete;
  UdunitsTurn& operator=(const UdunitsTurn&) = delete;
  ~UdunitsTurn() {
    freelocale(uselocale(locale_));
    ut_set_error_message_handler(printer_);
  }

 private:
  static inline std::mutex library;

  std::lock_guard<std::mutex> lock_{library};
  ut_error_message_handler printer_ = ut_set_error_message_handler(ut_ignore);
  locale_t locale_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

const ut_system* UnitSystem() {
  static const ut_system* const system = ut_read_xml(nullptr);
  if (system != nullptr) return system;
  ut_status source{};
  throw Error("UDUNITS-2 cannot read its database ", Quoted(ut_get_path_xml(nullptr, &source)),
              ". Install it, or set UDUNITS2_XML_PATH to its udunits2.xml.");
}

// A kilogram is a pascal times a metre times a second squared.
ut_status MultiplyByBase(const ut_unit* base, int power, Unit& unit) {
  const char* symbol = ut_get_symbol(base, UT_ASCII);
  const std::string_view name = symbol != nullptr ? symbol : "";
  if (name != "m" && name != "s" && name != "kg") return UT_VISIT_ERROR;
  const Dimension factor = name == "m" ? kLength : name == "s" ? kDuration : Dimension{1, 2, 1};
  for (size_t at = 0; at < 3; ++at) unit.dimension[at] += power * factor[at];
  return UT_SUCCESS;
}

ut_status MultiplyBy(const ut_unit* factor, void* unit) {
  static constexpr ut_visitor kVisitor{
      [](const ut_unit* base, void* to) {
        return MultiplyByBase(base, 1, *static_cast<Unit*>(to));
      },
      [](const ut_unit*, int count, const ut_unit* const* bases, const int* powers, void* to) {
        ut_status status = UT_SUCCESS;
        for (int at = 0; at < count && status == UT_SUCCESS; ++at)
          status = MultiplyByBase(bases[at], powers[at], *static_cast<Unit*>(to));
        return status;
      },
      [](const ut_unit*, double scale, const ut_unit* scaled, double origin, void* to) {
        static_cast<Unit*>(to)->in_si *= scale;
        return origin == 0 ? MultiplyBy(scaled, to) : UT_VISIT_ERROR;
      },
      [](const ut_unit*, const ut_unit*, double, void*) { return UT_VISIT_ERROR; },
      [](const ut_unit*, double, const ut_unit*, void*) { return UT_VISIT_ERROR; }};
  return ut_accept_visitor(factor, &kVisitor, unit);
}

std::optional<Unit> ParseAsWritten(const std::string& text) {
  const std::unique_ptr<ut_unit, decltype(&ut_free)> parsed(
      ut_parse(UnitSystem(), text.c_str(), UT_UTF8), ut_free);
  Unit unit;
  if (!parsed || MultiplyBy(parsed.get(), &unit) != UT_SUCCESS) return std::nullopt;
  return unit.in_si > 0 && std::isfinite(unit.in_si) ? std::optional(unit) : std::nullopt;
}

// A word keeps its capitals if they give a quantity that Sluice knows, as in "MPa". Otherwise lower
// case is tried, so "S" is seconds and not siemens.
std::string Respelled(const std::string& word) {
  if (const auto meant = MeantBy(word, kMeantWords)) return *meant;
  if (ParseAsWritten(word)) return word;
  const auto small = ParseAsWritten(Lowered(word));
  const bool is_ours =
      small &&
      std::ranges::count(std::array{kLength, kDuration, kPressure, kSpeed}, small->dimension) > 0;
  return is_ours ? Lowered(word) : word;
}

bool IsCalendarWord(const std::string& word) {
  const std::string name = Lowered(word);
  return name.find('_') == std::string::npos &&
         std::ranges::any_of(SplitWords("month months year years yr yrs"),
                             [&](const std::string& end) { return name.ends_with(end); });
}

}  // namespace

std::optional<Unit> ParseUnit(std::string_view text) {
  if (text.size() > kMaxUnitLetters || text.find('\0') != std::string_view::npos) return {};
  std::string plain(Trimmed(text));
  // A number's own power, as in "10^-2 m", needs its mark.
  for (size_t at = 0; (at = plain.find("10**", at)) != std::string::npos;)
    plain.replace(at, 4, "10^");
  for (size_t at = 0; (at = plain.find("10^", at)) != std::string::npos;)
    plain.replace(at, 3, "1e");
  for (const auto& [mark, meant] : kPowerMarks) {
    for (size_t at = 0; (at = plain.find(mark, at)) != std::string::npos;)
      plain.replace(at, mark.size(), meant);
  }
  if (plain.empty()) return Unit();
  plain = MeantBy(plain, kMeantUnits).value_or(plain);

  const UdunitsTurn turn;
  const auto is_letter = [](char letter) {
    return letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
  };
  std::string spelled;
  bool is_by_calendar = false;
  for (auto first = plain.begin(); first != plain.end();) {
    const auto end = std::find_if_not(first, plain.end(), is_letter);
    const std::string word(first, end);
    is_by_calendar |= IsCalendarWord(word);
    if (!word.empty()) spelled += Respelled(word);
    first = std::find_if(end, plain.end(), is_letter);
    spelled.append(end, first);
  }
  const auto unit = ParseAsWritten(spelled);
  return unit && is_by_calendar && unit->dimension == kDuration ? std::nullopt : unit;
}

}  // namespace sluice
