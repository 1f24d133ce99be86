#include "vtkSluiceRunner.h"

#include "Core/Base/Words.h"
#include "Core/Pipeline/Boundary.h"
#include "vtkSluiceFailureWatch.h"

#include <vtkAlgorithm.h>
#include <vtkCallbackCommand.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOutputWindow.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <list>

vtkStandardNewMacro(vtkSluiceRunner);

namespace
{
// Observes one event of a subject, for as long as it lives.
class ScopedObserver
{
public:
  using Handler = std::function<void(const char* text)>;

  ScopedObserver(vtkObject* subject, unsigned long event, Handler handler, float priority = 0)
    : Subject(subject)
    , Handle(std::move(handler))
  {
    vtkNew<vtkCallbackCommand> command;
    command->SetClientData(this);
    command->SetCallback([](vtkObject*, unsigned long, void* self, void* data)
      { static_cast<ScopedObserver*>(self)->Handle(static_cast<const char*>(data)); });
    this->Tag = subject->AddObserver(event, command, priority);
  }
  ScopedObserver(const ScopedObserver&) = delete;
  void operator=(const ScopedObserver&) = delete;
  ~ScopedObserver() { this->Subject->RemoveObserver(this->Tag); }

private:
  vtkSmartPointer<vtkObject> Subject;
  Handler Handle;
  unsigned long Tag;
};

// Strips the file, the line and the object, which VTK's macros put before a message's text.
std::string TextOfMessage(std::string_view message)
{
  const size_t start = message.find("): ");
  return std::string(
    sluice::Trimmed(message.substr(start == std::string_view::npos ? 0 : start + 3)));
}

void ListOwnAlgorithms(vtkAlgorithm* algorithm, std::vector<vtkAlgorithm*>& found)
{
  if (std::string_view(algorithm->GetClassName()).starts_with("vtkSluice") &&
    std::ranges::count(found, algorithm) == 0)
  {
    found.push_back(algorithm);
  }
  for (int port = 0; port < algorithm->GetNumberOfInputPorts(); ++port)
  {
    for (int at = 0; at < algorithm->GetNumberOfInputConnections(port); ++at)
    {
      ListOwnAlgorithms(algorithm->GetInputAlgorithm(port, at), found);
    }
  }
}

// Python's observers of the output window need the interpreter's lock, so one observer takes it
// before them and another releases it after. All threads share the window, so these two are never
// removed, and act only on a thread that is in Run.
thread_local const vtkSluiceRunner::Interpreter* UnlockedInterpreter = nullptr;
thread_local std::vector<int> LockStates;

void LockAroundWindowObservers()
{
  static auto* const observers = new std::list<ScopedObserver>;
  static vtkOutputWindow* watched = nullptr;
  vtkOutputWindow* window = vtkOutputWindow::GetInstance();
  if (std::exchange(watched, window) == window)
  {
    return;
  }
  const auto take = [](const char*)
  {
    if (UnlockedInterpreter != nullptr)
    {
      LockStates.push_back(UnlockedInterpreter->TakeLock());
    }
  };
  const auto release = [](const char*)
  {
    if (UnlockedInterpreter != nullptr && !LockStates.empty())
    {
      UnlockedInterpreter->ReleaseLock(LockStates.back());
      LockStates.pop_back();
    }
  };
  observers->emplace_back(window, vtkCommand::AnyEvent, take, VTK_FLOAT_MAX);
  observers->emplace_back(window, vtkCommand::AnyEvent, release, VTK_FLOAT_MIN);
}
}

vtkSluiceRunner::vtkSluiceRunner() = default;
vtkSluiceRunner::~vtkSluiceRunner() = default;

void vtkSluiceRunner::SetAlgorithm(vtkAlgorithm* algorithm, double time)
{
  this->Algorithm = algorithm;
  this->Time = time;
  LockAroundWindowObservers();
}

void vtkSluiceRunner::Run(const Interpreter& interpreter)
{
  UnlockedInterpreter = &interpreter;
  this->Failure = this->Warnings = "";
  std::vector<vtkAlgorithm*> own;
  ListOwnAlgorithms(this->Algorithm, own);
  std::list<ScopedObserver> observers;
  for (vtkAlgorithm* each : own)
  {
    observers.emplace_back(each, vtkCommand::ErrorEvent,
      [this](const char* text)
      { this->Failure = this->Failure.empty() ? TextOfMessage(text) : this->Failure; });
    observers.emplace_back(each, vtkCommand::WarningEvent,
      [this](const char* text) { this->Warnings += TextOfMessage(text) + "\n"; });
    observers.emplace_back(each, vtkCommand::ProgressEvent,
      [&, each](const char*)
      {
        each->AbortExecute =
          each->AbortExecute || interpreter.Report(each->GetProgress()) == 0 ? 1 : 0;
      });
  }
  vtkNew<vtkSluiceFailureWatch> watch;
  watch->SetSource(this->Algorithm);
  watch->Begin();
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkNew<vtkInformation> request;
  request->Set(Pipeline::UPDATE_PIECE_NUMBER(), sluice::AllRanks()->rank());
  request->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), sluice::RankCount());
  if (!std::isnan(this->Time))
  {
    request->Set(Pipeline::UPDATE_TIME_STEP(), this->Time);
  }
  this->Algorithm->GetNumberOfOutputPorts() > 0 ? (void)this->Algorithm->Update(request)
                                                : (void)this->Algorithm->Update();
  watch->End();
  if (this->Failure.empty())
  {
    this->Failure = watch->GetFailure();
  }
  UnlockedInterpreter = nullptr;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" VTKSLUICEWRITERS_EXPORT void sluice_run(
  vtkSluiceRunner* runner, int (*report)(double), int (*take)(), void (*release)(int))
{
  runner->Run({ report, take, release });
}
