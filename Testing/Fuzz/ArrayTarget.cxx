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

// Each line is "NAME;TYPE;DIMENSION SIZE ...;FIRST STEP CHUNK" and then any ";KEY=TEXT" and
// ";KEY#NUMBERS". It keeps the promises that the libraries make.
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
        const double exact = ramp[0] + ramp[1] * static_cast<double>(at);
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
    ramp.resize(3);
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

Bytes Listed(char library, const std::vector<std::string>& files) {
  Bytes input{static_cast<std::byte>(library)};
  for (const std::string& file : files) Append(input, JoinParts({ToBytes(file)}));
  return input;
}

std::vector<Bytes> ModelListings() {
  const std::string roms = R"(
x_rho;9;xi_rho 5;0 100;units=m
y_rho;9;eta_rho 4;0 100;units=m
s_w;9;s_w 3;-1 0.5
Cs_w;9;s_w 3;-1 0.5
hc;9; ;5 0
h;8;eta_rho 4 xi_rho 5;100 1;units=m
mask_rho;8;eta_rho 4 xi_rho 5;0 1
zeta;8;time 2 eta_rho 4 xi_rho 5;0 0.01;units=m
time;9;time 2;0 60;units=seconds
u;8;time 2 s_rho 2 eta_rho 4 xi_u 4;0 0.1 2;units=m/s
v;8;time 2 s_rho 2 eta_v 3 xi_rho 5;0 0.1;units=m/s
omega;8;time 2 s_w 3 eta_rho 4 xi_rho 5;0 0.001;units=m/s)";
  const std::string sgrid = R"(
g;4; ;0 0;cf_role=grid_topology;node_dimensions=a b;face_dimensions=i: a (padding: none) j: b (padding: low);vertical_dimensions=k: z (padding: none)
a;9;a 9;0 45;units=degrees_east
b;9;b 4;-30 20;units=degrees_north
z;9;z 3;0 10;units=m;positive=down
u;8;k 2 j 4 a 9;0 0.1;units=m/s;grid=g;location=edge1
v;8;k 2 b 4 i 8;0 0.1;units=m/s;grid=g;location=edge2)";
  const std::string ugrid = R"(
m;4; ;0 0;cf_role=mesh_topology;node_coordinates=lon lat;face_node_connectivity=f
lon;9;node 6;170 5;units=degrees_east
lat;9;node 6;10 2;units=degrees_north
f;4;face 2 corner 3;1 1;start_index#1
siglay;8;siglay 2;-0.25 -0.5
h;8;node 6;10 1;units=m
u;8;siglay 2 face 2;0 1;units=m/s
v;8;siglay 2 face 2;0 1;units=m/s
temp;8;siglay 2 node 6;0 1)";
  return {Listed('n', {roms}), Listed('n', {sgrid}), Listed('n', {ugrid})};
}

std::vector<Bytes> SampleListings() {
  const std::string winds = R"(
lon;8;lon 4;0 90;units=degrees_east;axis=X
lat;8;lat 3;30 -30;units=degrees_north
lev;9;lev 2;0.5 0.25;standard_name=atmosphere_hybrid_sigma_pressure_coordinate;positive=down;formula_terms=a: a b: lev p0: p0 ps: ps
a;9;lev 2;0.1 0
p0;9; ;1000 0;units=hPa
ps;8;time 2 lat 3 lon 4;100000 1;units=Pa
u;2;time 2 lev 2 lat 3 lon 4;1 1 2;standard_name=eastward_wind;units=m s-1;scale_factor#0.5;add_offset#1;_FillValue#3
v;8;time 2 lev 2 lat 3 lon 4;1 1;standard_name=northward_wind;units=m/s;valid_range#0 40;missing_value#7
w;8;time 2 lev 2 lat 3 lon 4;0 0.1;standard_name=lagrangian_tendency_of_air_pressure;units=Pa s**-1
time;9;time 2;0 6;calendar=noleap;units=hours since )";
  const std::string ocean = R"(
lon_rho;9;eta 3 xi 4;10 0.1;units=degrees_east;standard_name=longitude
lat_rho;9;eta 3 xi 4;50 0.2;units=degrees_north
s;9;s 2;-0.75 0.5;standard_name=ocean_s_coordinate_g2;positive=up;formula_terms=s: s C: C eta: zeta depth: h depth_c: hc
C;9;s 2;-0.5 0.4
hc;9; ;5 0;units=m
h;8;eta 3 xi 4;100 1;units=m
zeta;8;t 1 eta 3 xi 4;0 0.01;units=m
t;4;t 1;3 0;units=days since 1970-01-01T00:00Z
uo;8;t 1 s 2 eta 3 xi 4;0 0.1 3;standard_name=eastward_sea_water_velocity;units=cm/s;coordinates=lon_rho lat_rho
vo;8;t 1 s 2 eta 3 xi 4;0 0.1 3;standard_name=northward_sea_water_velocity;units=cm/s;coordinates=lon_rho lat_rho)";
  const std::string box = R"(
x;8;x 3;0 1;units=km;standard_name=projection_x_coordinate
y;8;y 3;0 2;units=km;axis=Y
depth;8;depth 2;5 5;units=m;positive=down
u;0;depth 2 y 3 x 3;1 1;units=knots;_Unsigned=true;valid_min#2
v;8;member 1 depth 2 x 3 y 3;1 1;units=m s-1)";
  const std::string image = R"(
VTKHDF;-; ;0;Type=ImageData;WholeExtent#0 2 1 2 0 0;Origin#0 0 0;Spacing#1 1 1;Direction#1 0 0 0 1 0 0 0 1
VTKHDF/Steps;-; ;0;NSteps#2
VTKHDF/Steps/Values;9;t 2;0 1
VTKHDF/Steps/PointDataOffsets/V;6;t 2;0 1
VTKHDF/PointData;-; ;0;Vectors=V;Scalars=p
VTKHDF/PointData/V;8;t 2 z 1 y 2 x 3 c 3;0 1 2
VTKHDF/CellData/q;4;t 2 j 1 i 2;0 1)";
  const std::string plain = "g/u;8;z 2 y 3 x 4;0 1\ng/v;8;z 2 y 3 x 4;0 1\nk;9;y 3 x 4;1 1";
  std::vector<Bytes> all = ModelListings();
  all.insert(all.end(),
             {Listed('n', {winds + "2000-01-01", winds + "2000-01-02"}), Listed('n', {ocean}),
              Listed('n', {box}), Listed('h', {image}), Listed('h', {plain, plain})});
  return all;
}

}  // namespace

FuzzTarget ArrayTarget() { return {"arrays", UseListedFiles, SampleListings}; }

}  // namespace sluice
