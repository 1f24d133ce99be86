// What is made of the variables and attributes in NetCDF and HDF5 files. The bytes of those are for
// their own libraries to parse, so here a file is a text that lists its variables.
#include "Core/Base/Words.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {
namespace {

constexpr double kMostListedValues = 20000;

std::vector<double> NumbersIn(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& word : SplitWords(text))
    numbers.push_back(std::strtod(word.c_str(), nullptr));
  return numbers;
}

// Each line is "NAME;TYPE;DIMENSION SIZE ...;FIRST STEP CHUNK ROW_STEP" and then any ";KEY=TEXT"
// and ";KEY#NUMBERS". Values rise by STEP from one to the next, or with a ROW_STEP by that along
// the last dimension but one and by STEP along the last. It keeps the promises that the libraries
// make.
class ListedFile final : public ArrayFile {
 public:
  explicit ListedFile(const std::string& path) {
    for (const std::string& line : SplitWords(AsText(ReadWholeFile(path)), "\n")) {
      if (const auto fields = SplitWords(line, ";"); fields.size() >= 4) Add(fields);
    }
  }

  [[nodiscard]] std::vector<Variable> List() const override {
    std::vector<Variable> all;
    for (const auto& [name, variable] : variables_) all.push_back(variable);
    return all;
  }

  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override {
    int64_t values = 1;
    for (size_t at = 0; at < variable.shape.size(); ++at) {
      if (start[at] < 0 || count[at] < 0 || start[at] + count[at] > variable.shape[at])
        throw std::logic_error("A read outside a variable.");
      values *= count[at];
    }
    const std::vector<double>& ramp = ramps_.at(variable.name);
    WithScalarType(variable.type, [&]<class T>(T) {
      for (int64_t at = 0; at < values; ++at) {
        double exact = ramp[0];
        int64_t rest = at;
        double slope = ramp[1];
        for (size_t axis = count.size(); axis-- > 0; rest /= count[axis]) {
          exact += slope * static_cast<double>(start[axis] + rest % count[axis]);
          const double by_rows = axis + 1 == count.size() ? ramp[3] : 0;
          slope = ramp[3] != 0 ? by_rows : slope * static_cast<double>(variable.shape[axis]);
        }
        const bool fits = std::is_floating_point_v<T> || (exact >= 0 && exact < 128);
        const auto value = static_cast<T>(fits ? exact : 0);
        std::memcpy(out + at * sizeof(T), &value, sizeof(T));
      }
    });
  }

 private:
  void Add(const std::vector<std::string>& fields) {
    Variable variable{fields[0], fields[1] != "-",
                      static_cast<ScalarType>(1 + static_cast<uint8_t>(fields[1][0] - '0') % 10)};
    std::vector<double> ramp = NumbersIn(fields[3]);
    ramp.resize(4);
    const std::vector<std::string> words = SplitWords(fields[2]);
    for (size_t at = 0; at + 1 < std::min<size_t>(words.size(), 16); at += 2) {
      const int64_t size = std::clamp(std::strtol(words[at + 1].c_str(), nullptr, 10), 0L, 999L);
      variable.dimensions.push_back(words[at]);
      variable.shape.push_back(sizes_.try_emplace(words[at], size).first->second);
      if (ramp[2] >= 1 && ramp[2] < 99) variable.chunk.push_back(static_cast<int64_t>(ramp[2]));
    }
    variable.is_filtered = !variable.chunk.empty() && variable.chunk[0] % 2 == 0;
    if (variable.Count() > kMostListedValues) throw Error("too slow to be worth trying");
    for (const std::string& field : std::span(fields).subspan(4)) {
      const size_t mark = field.find_first_of("=#");
      if (mark == std::string::npos) continue;
      const std::string value = field.substr(mark + 1);
      variable.attributes[field.substr(0, mark)] =
          field[mark] == '=' ? Attribute{value} : Attribute{{}, NumbersIn(value), variable.type};
    }
    const std::string& name = fields[0];
    for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1))
      variables_.try_emplace(name.substr(0, end), Variable{name.substr(0, end)});
    ramps_[name] = ramp;
    variables_[name] = variable;
  }

  std::map<std::string, Variable> variables_;
  std::map<std::string, std::vector<double>> ramps_;
  std::map<std::string, int64_t> sizes_;
};

constexpr std::string_view kNetcdfStart = "CDF\n";
constexpr std::string_view kHdf5Start = "\x89HDF\r\n\x1a\n";

// The first letter chooses the library, and the parts are files.
void UseListedFiles(ByteView input) {
  if (input.empty()) return;
  std::vector<Bytes> files = SplitParts(input.subspan(1));
  const ByteView start = AsBytes(AsText(input)[0] == 'n' ? kNetcdfStart : kHdf5Start);
  for (Bytes& file : files) file.insert(file.begin(), start.begin(), start.end());
  const OpenArrayFile open = [](const std::string& path) -> std::unique_ptr<ArrayFile> {
    return std::make_unique<ListedFile>(path);
  };
  ReadInPlace(files, {.open_hdf5 = open, .open_netcdf = open});
}

}  // namespace

FuzzTarget ArrayTarget() { return {"arrays", UseListedFiles, SampleListings}; }

}  // namespace sluice
