#include "Core/Pipeline/FailureLog.h"

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkOutputWindow.h>
#include <vtkTimeStamp.h>
#include <vtkWeakPointer.h>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kMaxLoggedFailures = 1024;
constexpr size_t kMaxLoggedBytes = 4096;

// How VTK's readers word a warning about a file that is missing or ends too soon.
constexpr std::array<std::string_view, 16> kReadFailures{
    "error reading",  "read error",     "premature",      "unexpected end",
    "unexpected eof", "too short",      "file operation", "could not read",
    "cannot read",    "unable to read", "failed to read", "could not open",
    "cannot open",    "unable to open", "failed to open", "file is truncated"};

struct LoggedFailure {
  vtkMTimeType moment = 0;
  std::string text;
  bool is_from_sluice = false;
};

struct FailureLog {
  std::mutex mutex;
  vtkWeakPointer<vtkOutputWindow> window;
  vtkMTimeType complete_since = 0;
  std::deque<LoggedFailure> failures;
};

// It is never destroyed, since the output window may outlive this library's statics.
FailureLog& TheFailureLog() {
  static auto* const log = new FailureLog;
  return *log;
}

vtkMTimeType PresentMoment() {
  vtkTimeStamp stamp;
  stamp.Modified();
  return stamp.GetMTime();
}

// VTK's macros write "ERROR: In FILE, line N", and on the next line "CLASS (0xADDRESS): TEXT".
LoggedFailure ParseMessage(std::string_view message) {
  const std::string_view first_line = message.substr(0, message.find('\n'));
  if (first_line.find(": In ") != std::string_view::npos) message.remove_prefix(first_line.size());
  message = Trimmed(message);
  const bool is_from_sluice = message.starts_with("vtkSluice");
  if (const size_t end = message.find("): ");
      message.starts_with("vtk") && end != std::string_view::npos) {
    message.remove_prefix(end + 3);
  }
  return {0, std::string(message.substr(0, kMaxLoggedBytes)), is_from_sluice};
}

bool WarnsOfFailedRead(const LoggedFailure& warning) {
  const std::string text = Lowered(warning.text);
  return !warning.is_from_sluice && std::ranges::any_of(kReadFailures, [&](std::string_view words) {
    return text.find(words) != std::string::npos;
  });
}

void LogMessage(vtkObject* /*window*/, unsigned long event, void* /*unused*/, void* message) {
  LoggedFailure failure = ParseMessage(message != nullptr ? static_cast<const char*>(message) : "");
  if (event == vtkCommand::WarningEvent && !WarnsOfFailedRead(failure)) return;
  FailureLog& log = TheFailureLog();
  const std::lock_guard lock(log.mutex);
  failure.moment = PresentMoment();
  log.failures.push_back(std::move(failure));
  if (log.failures.size() <= kMaxLoggedFailures) return;
  log.complete_since = std::max(log.complete_since, log.failures.front().moment);
  log.failures.pop_front();
}

[[maybe_unused]] const vtkMTimeType kLogStart = WatchForFailures();

}  // namespace

vtkMTimeType WatchForFailures() {
  vtkOutputWindow* window = vtkOutputWindow::GetInstance();
  FailureLog& log = TheFailureLog();
  const std::lock_guard lock(log.mutex);
  if (log.window != window) {
    vtkNew<vtkCallbackCommand> callback;
    callback->SetCallback(LogMessage);
    window->AddObserver(vtkCommand::ErrorEvent, callback);
    window->AddObserver(vtkCommand::WarningEvent, callback);
    log.window = window;
    log.complete_since = PresentMoment();
  }
  return PresentMoment();
}

std::optional<std::string> FirstFailureSince(vtkMTimeType moment) {
  FailureLog& log = TheFailureLog();
  const std::lock_guard lock(log.mutex);
  const auto first = std::ranges::upper_bound(log.failures, moment, {}, &LoggedFailure::moment);
  return first != log.failures.end() ? std::optional(first->text) : std::nullopt;
}

bool MayHaveFailed(vtkMTimeType from, vtkMTimeType to) {
  FailureLog& log = TheFailureLog();
  const std::lock_guard lock(log.mutex);
  return from < log.complete_since ||
         std::ranges::any_of(log.failures, [&](const LoggedFailure& failure) {
           return !failure.is_from_sluice && from < failure.moment && failure.moment < to;
         });
}

}  // namespace sluice
