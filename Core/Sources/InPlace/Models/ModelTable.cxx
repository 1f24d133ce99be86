#include "Core/Sources/InPlace/Models/ModelTable.h"

#include <set>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr Model kSelfDescribed{.may_wrap = true};

constexpr std::array kModels{
    Model{.name = "ROMS or CROCO",
          .signs = "xi_u,eta_v",
          .velocities = "u,v ubar,vbar",
          .omega = "omega",
          .upward = "w",
          .centres = "lon_rho,lat_rho x_rho,y_rho",
          .corners = "lon_psi,lat_psi x_psi,y_psi",
          .u_points = "lon_u,lat_u x_u,y_u",
          .v_points = "lon_v,lat_v x_v,y_v",
          .first_face = 1,
          .interfaces = "s_w sc_w Cs_w",
          .heights = "z_w",
          .cell_masks = "mask_rho",
          .face_masks = "mask_u,mask_v",
          .is_sea = true},
    // With XIOS, CROCO has other names for its dimensions and coordinates.
    Model{.name = "CROCO",
          .signs = "x_u,y_v,x_rho,y_rho",
          .velocities = "u,v ubar,vbar",
          .omega = "omega",
          .upward = "w",
          .centres = "nav_lon_rho,nav_lat_rho lon_rho,lat_rho",
          .u_points = "nav_lon_u,nav_lat_u",
          .v_points = "nav_lon_v,nav_lat_v",
          .first_face = 1,
          .interfaces = "s_w sc_w Cs_w",
          .cell_masks = "mask_rho",
          .is_sea = true},
    Model{.name = "NEMO",
          .signs = "glamf depthu,depthv vozocrtx,vomecrty uoce,voce x_grid_U,y_grid_V",
          .velocities = "uo,vo vozocrtx,vomecrty uoce,voce un,vn uos,vos ssu,ssv sozocrtx,somecrty",
          .upward = "wo vovecrtz woce wn",
          .centres = "glamt,gphit nav_lon_grid_T,nav_lat_grid_T",
          .corners = "glamf,gphif",
          .u_points = "glamu,gphiu nav_lon,nav_lat",
          .v_points = "glamv,gphiv nav_lon,nav_lat",
          .first_face = 1,
          .interfaces = "depthw gdepw_1d",
          .cell_masks = "tmask",
          .level_counts = "mbathy bottom_level",
          .face_masks = "umask,vmask",
          .grid_file = "e1t",
          .is_sea = true,
          .zero_is_land = true},
    Model{.name = "WRF",
          .signs = "west_east_stag,south_north_stag",
          .velocities = "U,V UU,VV",
          .upward = "W",
          .centres = "XLONG,XLAT XLONG_M,XLAT_M",
          .u_points = "XLONG_U,XLAT_U",
          .v_points = "XLONG_V,XLAT_V",
          .first_face = 0,
          .heights = "PH,PHB",
          .heights_scale = 1 / 9.81,
          .has_nests = true},
    Model{.name = "MITgcm",
          .signs = "XG,YG Xp1,Yp1 i_g,j_g",
          .velocities = "UVEL,VVEL U,V uVeltave,vVeltave",
          .upward = "WVEL W wVeltave",
          .centres = "XC,YC X,Y",
          .corners = "XG,YG Xp1,Yp1",
          .first_face = 0,
          .interfaces = "Zp1 RF Zl RL",
          .cell_masks = "hFacC HFacC maskC",
          .face_masks = "hFacW,hFacS HFacW,HFacS maskW,maskS",
          .is_sea = true,
          .zero_is_land = true,
          .may_wrap = true},
    Model{.name = "MOM6",
          .signs = "xq,yq lonq,latq",
          .velocities = "uo,vo u,v ssu,ssv SSU,SSV",
          .upward = "wo",
          .centres = "geolon,geolat xh,yh lonh,lath",
          .corners = "geolon_c,geolat_c geolonb,geolatb xq,yq lonq,latq",
          .interfaces = "z_i zi Interface",
          .heights = "e",
          .cell_masks = "wet",
          .face_masks = "wet_u,wet_v",
          .is_sea = true,
          .may_wrap = true,
          .has_nominal_axes = true},
    Model{.name = "MOM5",
          .signs = "xu_ocean,yu_ocean",
          .velocities = "u,v usurf,vsurf",
          .upward = "wt",
          .centres = "geolon_t,geolat_t xt_ocean,yt_ocean",
          .corners = "geolon_c,geolat_c xu_ocean,yu_ocean",
          .first_face = 1,
          .first_interface = 1,
          .interfaces = "st_edges_ocean sw_ocean",
          .level_counts = "kmt",
          .is_b_grid = true,
          .is_sea = true,
          .has_nominal_axes = true},
    Model{.name = "POP",
          .signs = "ULONG,ULAT ULON,ULAT U_LON_2D,U_LAT_2D",
          .velocities = "UVEL,VVEL",
          .upward = "WVEL",
          .centres = "TLONG,TLAT TLON,TLAT",
          .corners = "ULONG,ULAT ULON,ULAT U_LON_2D,U_LAT_2D",
          .first_face = 1,
          .interfaces = "z_w_top z_w w_dep",
          .level_counts = "KMT",
          .is_b_grid = true,
          .is_sea = true,
          .zero_is_land = true}};

}  // namespace

const Model& RecogniseModel(const SharedVariables& shared) {
  std::set<std::string> names;
  for (const auto& [name, entry] : shared.by_name) {
    names.insert(name);
    names.insert(entry.variable->dimensions.begin(), entry.variable->dimensions.end());
  }
  for (const Model& model : kModels) {
    for (const std::string& signs : SplitWords(model.signs)) {
      const auto is_there = [&](const std::string& name) { return names.contains(name); };
      if (std::ranges::all_of(SplitWords(signs, ","), is_there)) return model;
    }
  }
  return kSelfDescribed;
}

std::vector<Coordinate> FindListed(std::string_view list, const SharedVariables& shared,
                                   const CfFile* own) {
  for (const std::string& alternative : SplitWords(list)) {
    const std::vector<std::string> names = SplitWords(alternative, ",");
    std::vector<Coordinate> found;
    for (const std::string& name : names) {
      const Coordinate one = shared.Find(name, own);
      if (one && one.variable->is_numeric) found.push_back(one);
    }
    if (found.size() == names.size()) return found;
  }
  return {};
}

}  // namespace sluice
