/**
 * @class vtkSluiceInPlaceReader
 * @brief Opens NetCDF, Zarr, HDF5, VTKHDF, BOV or PLOT3D files as a paged source, without
 * converting them.
 *
 * Properties that are for NetCDF apply to Zarr too.
 *
 * The files are opened read-only, and again if they change. GetSummary() says what was understood.
 */
#ifndef vtkSluiceInPlaceReader_h
#define vtkSluiceInPlaceReader_h

#include "vtkSluicePagedReader.h"

namespace sluice
{
struct InPlaceOptions;
}

class VTKSLUICEREADERS_EXPORT vtkSluiceInPlaceReader : public vtkSluicePagedReader
{
public:
  static vtkSluiceInPlaceReader* New();
  vtkTypeMacro(vtkSluiceInPlaceReader, vtkSluicePagedReader);
  vtkSluiceInPlaceReader(const vtkSluiceInPlaceReader&) = delete;
  void operator=(const vtkSluiceInPlaceReader&) = delete;

  /// A series in time, components in separate files, or a PLOT3D grid and its solutions.
  void AddFileName(const char* name);
  void ClearFileNames();

  /// Two or three variables, offered as Velocity. With none, they are found from the metadata.
  void AddVectorComponent(const char* name);
  void ClearVectorComponents();

  /// The variables or data sets to offer. With none, all on one grid are.
  void AddVariable(const char* name);
  void ClearVariables();

  /// One for each step in the order of the files, in place of the files' own.
  void AddTime(double time);
  void ClearTimes();

  /// For NetCDF and plain HDF5: a variable's units, in place of the file's.
  void AddUnit(const char* variable, const char* units);
  void ClearUnits();

  /// For NetCDF: the one index to take along a dimension, as text.
  void AddFixedIndex(const char* dimension, const char* index);
  void ClearFixedIndices();

  /// For NetCDF: the variables that give x, y and perhaps z, in place of those of the metadata.
  void AddCoordinateVariable(const char* name);
  void ClearCoordinateVariables();

  enum PositionKinds
  {
    MAP,
    LON_LAT
  };
  /// For NetCDF on a projected or rotated grid: what the output's x and y are.
  void SetPositions(int positions);

  /// For NetCDF: WKT, a PROJ string or an EPSG code in place of the grid mapping, or "none".
  void SetProjection(const char* text);

  enum DirectionKinds
  {
    FROM_METADATA,
    EAST_NORTH,
    GRID_AXES
  };
  /// For NetCDF: which way the first two components of the velocity point.
  void SetComponentDirections(int directions);

  /// For NetCDF and plain HDF5: which dimension is which, slowest first, as in "tzyx".
  void SetAxisOrder(const char* letters);

  /// For plain HDF5, and NetCDF dimensions that have no coordinates.
  void SetOrigin(double x, double y, double z);
  void SetSpacing(double x, double y, double z);

protected:
  vtkSluiceInPlaceReader();
  ~vtkSluiceInPlaceReader() override;

  bool HasSource() const override;
  std::string GetSourceIdentity(sluice::Job& job) const override;
  std::shared_ptr<sluice::PagedField> OpenField(sluice::Job& job) const override;
  std::unique_ptr<sluice::FieldView> NewView(sluice::Job& job,
    const std::shared_ptr<sluice::PagedField>& field,
    const sluice::ShownRegion& region) const override;

private:
  sluice::InPlaceOptions& Change();

  std::unique_ptr<sluice::InPlaceOptions> Options;
};

#endif
