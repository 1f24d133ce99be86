// The first inputs of the target in ArrayTarget.cxx, which explains their form.
#include "Testing/Fuzz/Targets.h"

namespace sluice {
namespace {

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

std::vector<Bytes> NamedModelListings() {
  const std::string nemo = R"(
glamf;9;y 4 x 5;1 0.1 0 0.001;units=degrees_east
gphif;9;y 4 x 5;50 0.001 0 0.1;units=degrees_north
depthu;9;depthu 2;5 10;units=m;positive=down
depthv;9;depthv 2;5 10;units=m;positive=down
time_counter;9;time_counter 2;0 9000;units=seconds since 2020-01-01
uo;8;time_counter 2 depthu 2 y 4 x 5;0 0.01;units=m/s
vo;8;time_counter 2 depthv 2 y 4 x 5;0 0.01;units=m/s)";
  const std::string wrf = R"(
XTIME;8;Time 2;0 60;units=minutes since 2020-01-01
XLONG;8;Time 2 south_north 3 west_east 4;1 0.1 0 0.001;units=degree_east
XLAT;8;Time 2 south_north 3 west_east 4;40 0.001 0 0.1;units=degree_north
U;8;Time 2 bottom_top 2 south_north 3 west_east_stag 5;1 0.1;units=m s-1
V;8;Time 2 bottom_top 2 south_north_stag 4 west_east 4;1 0.1;units=m s-1
W;8;Time 2 bottom_top_stag 3 south_north 3 west_east 4;0 0.001;units=m s-1
PH;8;Time 2 bottom_top_stag 3 south_north 3 west_east 4;0 1;units=m2 s-2
PHB;8;Time 2 bottom_top_stag 3 south_north 3 west_east 4;0 500;units=m2 s-2)";
  const std::string mitgcm = R"(
XC;9;j 4 i 4;0.5 1 0 0.001;units=degrees_east
YC;9;j 4 i 4;0.5 0.001 0 1;units=degrees_north
XG;9;j_g 4 i_g 4;0 1 0 0.001;units=degrees_east
YG;9;j_g 4 i_g 4;0 0.001 0 1;units=degrees_north
Z;9;k 2;-5 -10;units=m
Zp1;9;k_p1 3;0 -10;units=m
hFacC;8;k 2 j 4 i 4;0 0.5
UVEL;8;k 2 j 4 i_g 4;0 0.1;units=m/s
VVEL;8;k 2 j_g 4 i 4;0 0.1;units=m/s)";
  const std::string mom6 = R"(
xh;9;xh 4;0.5 1;units=degrees_east
xq;9;xq 5;0 1;units=degrees_east
yh;9;yh 3;0.5 1;units=degrees_north
yq;9;yq 4;0 1;units=degrees_north
wet;8;yh 3 xh 4;0 1
ssu;8;yh 3 xq 5;0 0.1;units=m/s;_FillValue#0
ssv;8;yq 4 xh 4;0 0.1;units=m/s)";
  const std::string pop = R"(
ULONG;9;nlat 4 nlon 4;0 90 0 0.001;units=degrees_east
ULAT;9;nlat 4 nlon 4;-30 0.001 0 20;units=degrees_north
z_t;9;z_t 2;500 1000;units=centimeters;positive=down
KMT;4;nlat 4 nlon 4;0 1
UVEL;8;z_t 2 nlat 4 nlon 4;0 1;units=centimeter/s
VVEL;8;z_t 2 nlat 4 nlon 4;0 1;units=centimeter/s)";
  const std::string fvcom = R"(
x;9;node 22;0 100;units=m
y;0;node 22;110 9;units=m
nv;4;three 3 nele 20;1 1 0 1
siglay;8;siglay 2 node 22;-0.25 0 0 -0.5;standard_name=ocean_sigma/general_coordinate;formula_terms=sigma: siglay eta: zeta depth: h
h;8;node 22;10 1;units=m
zeta;8;time 2 node 22;0 0.1;units=m
time;9;time 2;0 60;units=seconds
u;8;time 2 siglay 2 nele 20;0.1 0.1;units=m/s
v;8;time 2 siglay 2 nele 20;0.1 0.1;units=m/s
ww;8;time 2 siglay 2 nele 20;0 0.001;units=m/s)";
  const std::string schism = R"(
SCHISM_hgrid_node_x;9;nSCHISM_hgrid_node 6;0 100;units=m
SCHISM_hgrid_node_y;0;nSCHISM_hgrid_node 6;110 9;units=m
SCHISM_hgrid_face_nodes;4;nSCHISM_hgrid_face 4 three 3;1 1 0 1
zCoordinates;8;nSCHISM_hgrid_node 6 nSCHISM_vgrid_layers 3;-10 5 0 -0.1
horizontalVelX;8;nSCHISM_hgrid_node 6 nSCHISM_vgrid_layers 3;0.1 0.1
horizontalVelY;8;nSCHISM_hgrid_node 6 nSCHISM_vgrid_layers 3;0.1 0.1)";
  const std::string fesom = R"(
/;-; ;0;FESOM_autorotate_back_to_geo#0
fesom_mesh;4; ;0 0;cf_role=mesh_topology;node_coordinates=lon lat;face_node_connectivity=face_nodes
lon;9;nod2 7;0 1;units=degrees_east
lat;0;nod2 7;70 29;units=degrees_north
face_nodes;4;n3 3 elem 5;1 1 0 1;start_index#1
gradient_sca_x;9;n3 3 elem 5;-1e-5 1e-9 0 1e-5
gradient_sca_y;9;n3 3 elem 5;1e-5 1e-9 0 -1e-5
nlevels;4;elem 5;2 1
nlevels_nod2D;4;nod2 7;2 1
nz1;9;nz1 3;5 10;units=m;positive=down
time;9;time 2;0 86400;units=seconds since 2020-01-01
u;8;time 2 nz1 3 elem 5;0.1 0.01;units=m/s
v;8;time 2 nz1 3 elem 5;0.1 0.01;units=m/s)";
  std::vector<Bytes> all;
  for (const std::string& model : {nemo, wrf, mitgcm, mom6, pop, fvcom, schism, fesom})
    all.push_back(Listed('n', {model}));
  return all;
}

std::vector<Bytes> MapListings() {
  const std::string conic = R"(
crs;4; ;0 0;grid_mapping_name=lambert_conformal_conic;standard_parallel#30 60;longitude_of_central_meridian#10;latitude_of_projection_origin#45
x;9;x 4;0 50;units=km;standard_name=projection_x_coordinate
y;9;y 3;0 50;units=km;standard_name=projection_y_coordinate
reftime;9; ;0 0;standard_name=forecast_reference_time;units=hours since 2020-01-01
step;9;step 2;0 6;standard_name=forecast_period;units=hours
u;8;step 2 y 3 x 4;1 1;standard_name=eastward_wind;units=m/s;grid_mapping=crs;coordinates=reftime
v;8;step 2 y 3 x 4;1 1;standard_name=northward_wind;units=m/s;grid_mapping=crs;coordinates=reftime)";
  const std::string rotated = R"(
pole;4; ;0 0;grid_mapping_name=rotated_latitude_longitude;grid_north_pole_latitude#39;grid_north_pole_longitude#18
rlon;9;rlon 4;-2 1;units=degrees;standard_name=grid_longitude
rlat;9;rlat 3;-1 1;units=degrees;standard_name=grid_latitude
time;9;time 2;20200101 0.5;units=day as %Y%m%d.%f
u;8;time 2 rlat 3 rlon 4;1 1;standard_name=grid_eastward_wind;units=m/s;grid_mapping=pole
v;8;time 2 rlat 3 rlon 4;1 1;standard_name=grid_northward_wind;units=m/s;grid_mapping=pole)";
  return {Listed('n', {conic}), Listed('n', {rotated})};
}

}  // namespace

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
lon_rho;9;eta 3 xi 4;10 0.1 0 0.01;units=degrees_east;standard_name=longitude
lat_rho;9;eta 3 xi 4;50 0.01 0 0.2;units=degrees_north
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
  const std::string plain =
      "g/u;8;z 2 y 3 x 4;0 1\ng/v;8;z 2 y 3 x 4;0 1\nk;9;y 3 x 4;1 1\nx;9;x 4;0 2;units=m";
  std::vector<Bytes> all = ModelListings();
  std::ranges::move(NamedModelListings(), std::back_inserter(all));
  std::ranges::move(MapListings(), std::back_inserter(all));
  all.insert(all.end(),
             {Listed('n', {winds + "2000-01-01", winds + "2000-01-02"}), Listed('n', {ocean}),
              Listed('n', {box}), Listed('h', {image}), Listed('h', {plain, plain})});
  return all;
}

}  // namespace sluice
