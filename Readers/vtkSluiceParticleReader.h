/**
 * @class vtkSluiceParticleReader
 * @brief Reads all of a .lodparticles data set, or a sample, a box or a range of values.
 *
 * Each piece is a compact region, with a vertex for each particle. Its field data has
 * SampleFraction, RadiusScale, TotalParticles, OriginReads and OriginBytes.
 *
 * It shows the data set as it was when opened, until FileName changes or Refresh() is called.
 * Opening is collective over the global controller, and so is an update in one piece for each rank.
 * After a failure the output is empty and GetErrorCode() is not zero.
 */
#ifndef vtkSluiceParticleReader_h
#define vtkSluiceParticleReader_h

#include "vtkSluiceReadersModule.h"

#include <vtkPolyDataAlgorithm.h>

#include <memory>

class vtkStringArray;

namespace sluice
{
struct TrueDataSource;
}

class VTKSLUICEREADERS_EXPORT vtkSluiceParticleReader : public vtkPolyDataAlgorithm
{
public:
  static vtkSluiceParticleReader* New();
  vtkTypeMacro(vtkSluiceParticleReader, vtkPolyDataAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluiceParticleReader(const vtkSluiceParticleReader&) = delete;
  void operator=(const vtkSluiceParticleReader&) = delete;

  /// A path, or an http(s) URL.
  vtkSetFilePathMacro(FileName);
  vtkGetFilePathMacro(FileName);

  /// Each level l up to Level adds pieces x LevelSize x LevelScale^l particles. -1 is all.
  vtkSetMacro(Level, int);
  vtkGetMacro(Level, int);
  vtkSetMacro(LevelSize, int);
  vtkGetMacro(LevelSize, int);
  vtkSetMacro(LevelScale, double);
  vtkGetMacro(LevelScale, double);

  /// The most particles in all pieces together; 0 is no limit. With -1 the output is a sample for
  /// views, and other consumers get every particle. That is the default in ParaView. A program that
  /// takes the output itself starts with 0.
  vtkSetMacro(ParticleBudget, double);
  vtkGetMacro(ParticleBudget, double);

  /// Ends are included. Inverted on all axes, the default, is everywhere.
  vtkSetVector6Macro(Bounds, double);
  vtkGetVector6Macro(Bounds, double);

  /// Takes the box that starts at BoxPosition and has the sides BoxLength, in place of Bounds.
  vtkSetMacro(UseBox, bool);
  vtkGetMacro(UseBox, bool);
  void SetBoxPosition(double x, double y, double z);
  vtkGetVector3Macro(BoxPosition, double);
  void SetBoxLength(double x, double y, double z);
  vtkGetVector3Macro(BoxLength, double);

  /// The box around the particles of the last step.
  double* GetDataPosition() VTK_SIZEHINT(3)
  {
    this->Measure();
    return this->DataPosition;
  }
  double* GetDataLength() VTK_SIZEHINT(3)
  {
    this->Measure();
    return this->DataLength;
  }

  /// Of an array's values or, for a vector, its magnitudes. Inverted, the default, is any value.
  vtkSetStringMacro(RangeArray);
  vtkGetStringMacro(RangeArray);
  vtkSetVector2Macro(Range, double);
  vtkGetVector2Macro(Range, double);

  /// The empty name, and then those of the arrays of the open data set.
  vtkStringArray* GetRangeArrayChoices();

  /// What the open data set holds, for people or as JSON. It is empty if none is open.
  const char* GetSummary() { return this->Describe(false); }
  const char* GetSummaryAsJson() { return this->Describe(true); }

  /// Opens the data set again, to show what has been written since.
  void Refresh();

  /// These two let the reader give its sample to views only, and every particle to all others.
  void SetExecutive(vtkExecutive* executive) override;
  int ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputs,
    vtkInformationVector* outputs, int port, vtkMTimeType* time) override;

protected:
  vtkSluiceParticleReader();
  ~vtkSluiceParticleReader() override;

  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  sluice::TrueDataSource TrueSource();
  bool Read(vtkAlgorithm* algorithm, vtkInformation* info);
  void Measure();
  const char* Describe(bool asJson);

  static constexpr double ForViewsOnly = -1;
  static constexpr double ViewBudget = 1e7;

  char* FileName = nullptr;
  int Level = -1;
  int LevelSize = 32;
  double LevelScale = 2;
  double ParticleBudget = 0;
  double Bounds[6] = { 0, -1, 0, -1, 0, -1 };
  bool UseBox = false;
  double BoxPosition[3] = { 0, 0, 0 };
  double BoxLength[3] = { -1, -1, -1 };
  double DataPosition[3] = { 0, 0, 0 };
  double DataLength[3] = { 1, 1, 1 };
  char* RangeArray = nullptr;
  double Range[2] = { 0, -1 };

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
