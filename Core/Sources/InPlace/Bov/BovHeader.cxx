#include "Core/Sources/InPlace/Bov/BovHeader.h"

#include <map>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// A header's keywords, in capitals, and their values. Each can be taken once.
class BovEntries {
 public:
  BovEntries(std::string_view text, const std::string& path) : path_(path) {
    if (std::ssize(text) > kMaxBovHeaderBytes || text.find('\0') != std::string_view::npos) {
      throw Error(Quoted(path),
                  " is not a BOV header, which is short text in ASCII or UTF-8. For raw data, open "
                  "a header that names it as its DATA_FILE.");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    for (const std::string& line : SplitWords(text, "\r\n")) AddLine(Trimmed(line));
  }

  [[noreturn]] void Fail(const std::string& key, const std::string& cause) const {
    throw Error(Quoted(path_), ": ", key, " ", cause, ".");
  }

  std::optional<std::string> Take(const std::string& key) {
    auto entry = entries_.extract(key);
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
  }

  std::string Require(const std::string& key) {
    const auto value = Take(key);
    if (!value || value->empty()) Fail(key, "is missing");
    return *value;
  }

  // Empty if it is absent.
  std::vector<double> Numbers(const std::string& key, size_t count) {
    const auto value = Take(key);
    std::vector<double> numbers;
    for (std::string_view word : SplitWords(value.value_or(""))) {
      if (word.ends_with(',')) word.remove_suffix(1);
      numbers.push_back(ParseNumber(word).value_or(kNaN));
    }
    if (!value || (numbers.size() == count &&
                   std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })))
      return numbers;
    Fail(key, Text("is ", Quoted(*value), "; it must be ",
                   count == 1 ? "a number" : "three numbers", ", with a decimal point if any"));
  }

  [[nodiscard]] int64_t Whole(const std::string& key, double value, int64_t least,
                              int64_t most) const {
    if (value >= static_cast<double>(least) && value <= static_cast<double>(most) &&
        value == std::floor(value))
      return static_cast<int64_t>(value);
    Fail(key, Text("has ", value, "; it must be a whole number from ", least, " to ", most));
  }

  // The place of its value among `choices`.
  size_t Choose(const std::string& key, const std::string& value,
                const std::vector<std::string>& choices) const {
    const auto found = std::ranges::find(choices, Lowered(value));
    if (found != choices.end()) return found - choices.begin();
    Fail(key, Text("is ", Quoted(value), "; it must be one of ", QuotedList(choices)));
  }

  [[nodiscard]] const std::map<std::string, std::string>& rest() const { return entries_; }

 private:
  void AddLine(std::string_view line) {
    if (line.empty() || line[0] == '#') return;
    line = line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    size_t end = line.find_first_of(":=");
    if (end == std::string_view::npos) end = std::min(line.find_first_of(" \t"), line.size());
    std::string key;
    for (const std::string& word : SplitWords(line.substr(0, end)))
      key += Text(key.empty() ? "" : "_", word);
    for (char& letter : key)
      letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    std::string_view value = Trimmed(line.substr(std::min(end + 1, line.size())));
    if (value.size() >= 2 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0])
      value = value.substr(1, value.size() - 2);
    if (entries_.try_emplace(key, value).first->second != value) Fail(key, "is given twice");
  }

  const std::string& path_;
  std::map<std::string, std::string> entries_;
};

void ReadBovArray(BovEntries& entries, BovHeader& header) {
  constexpr std::array kTypes{ScalarType::kUInt8,   ScalarType::kUInt8,   ScalarType::kInt16,
                              ScalarType::kInt32,   ScalarType::kFloat32, ScalarType::kFloat32,
                              ScalarType::kFloat32, ScalarType::kFloat64};
  ArrayInfo& array = header.array;
  array.type =
      kTypes[entries.Choose("DATA_FORMAT", entries.Require("DATA_FORMAT"),
                            {"byte", "char", "short", "int", "float", "floats", "real", "double"})];
  array.name = entries.Take("VARIABLE").value_or("");
  if (array.name.empty()) array.name = "var";
  array.centering = static_cast<Centering>(
      entries.Choose("CENTERING", entries.Take("CENTERING").value_or("nodal"), {"nodal", "zonal"}));
  const std::string components = entries.Take("DATA_COMPONENTS").value_or("1");
  array.components = static_cast<int>(entries.Whole(
      "DATA_COMPONENTS", Lowered(components) == "complex" ? 2 : ParseNumber(components).value_or(0),
      1, kMaxComponents));
  header.is_big_endian =
      entries.Choose("DATA_ENDIAN", entries.Take("DATA_ENDIAN").value_or("little"),
                     {"little", "big"}) == 1;
  for (const double offset : entries.Numbers("BYTE_OFFSET", 1))
    header.offset = entries.Whole("BYTE_OFFSET", offset, 0, int64_t{1} << 53);
  // For wider types, these only say what the values' range is.
  const std::vector<double> least = entries.Numbers("VARIABLE_MIN", 1);
  const std::vector<double> most = entries.Numbers("VARIABLE_MAX", 1);
  if (array.type != ScalarType::kUInt8 || (least.empty() && most.empty())) return;
  if (least.empty() || most.empty())
    entries.Fail(least.empty() ? "VARIABLE_MIN" : "VARIABLE_MAX",
                 "is missing, and bytes are scaled by both");
  header.byte_range = {least[0], most[0]};
}

void ReadBovGrid(BovEntries& entries, BovHeader& header) {
  const std::vector<double> size = entries.Numbers("DATA_SIZE", 3);
  if (size.empty()) entries.Fail("DATA_SIZE", "is missing");
  std::vector<double> origin = entries.Numbers("BRICK_ORIGIN", 3);
  std::vector<double> lengths = entries.Numbers("BRICK_SIZE", 3);
  origin.resize(3, 0);
  lengths.resize(3, 1);
  Grid& grid = header.grid;
  for (int axis = 0; axis < 3; ++axis) {
    header.size[axis] = entries.Whole("DATA_SIZE", size[axis], 1, kMaxPointsPerAxis - 1);
    const bool is_flat = header.size[axis] == 1 && lengths[axis] == 0;
    grid.points[axis] =
        header.size[axis] + (header.array.centering == Centering::kCells && !is_flat ? 1 : 0);
    if (!grid.IsFlat(axis) && lengths[axis] == 0)
      entries.Fail("BRICK_SIZE", "is 0 along an axis with several samples");
    grid.origin[axis] = origin[axis];
    grid.spacing[axis] =
        grid.IsFlat(axis) ? 1 : lengths[axis] / static_cast<double>(grid.Cells(axis));
    const std::string key = Text("BRICK_", std::string(1, "XYZ"[axis]), "_AXIS");
    const std::vector<double> along = entries.Numbers(key, 3);
    if (!along.empty() && !std::ranges::equal(along, kIdentity[axis]))
      entries.Fail(key, "turns the brick, which is not supported");
  }
  CheckGridSize(grid.points);
  const std::vector<double> bricklets = entries.Numbers("DATA_BRICKLETS", 3);
  const bool divides = Lowered(entries.Take("DIVIDE_BRICK").value_or("")) == "true";
  if (!divides && !bricklets.empty() && bricklets != size) {
    entries.Fail("DATA_BRICKLETS",
                 "without DIVIDE_BRICK: true means a file for each, which is not supported");
  }
}

}  // namespace

BovHeader ParseBovHeader(std::string_view text, const std::string& path) {
  BovEntries entries(text, path);
  BovHeader header{entries.Require("DATA_FILE")};
  if (header.data_file.ends_with(".gz"))
    entries.Fail("DATA_FILE", "is compressed, and cannot be read in parts. Unpack it");
  for (const double time : entries.Numbers("TIME", 1)) header.time = time;
  ReadBovArray(entries, header);
  ReadBovGrid(entries, header);
  entries.Take("CYCLE");
  for (const auto& [key, value] : entries.rest()) {
    header.warnings.push_back(
        Text(Quoted(path), " has the keyword ", Quoted(key), ", which is not used."));
  }
  return header;
}

}  // namespace sluice
