#include "Core/Remote/FileUrl.h"

#include <algorithm>
#include <cctype>

#include "Core/Base/Environment.h"
#include "Core/Base/Error.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

// NAME, if `text` is just $NAME or ${NAME}.
std::optional<std::string> VariableNamedBy(std::string_view text) {
  if (!text.starts_with('$')) return std::nullopt;
  text.remove_prefix(1);
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (text.empty() || !std::ranges::all_of(text, is_allowed)) return std::nullopt;
  return std::string(text);
}

// One of the parts between ampersands.
std::string ExpandParameter(std::string_view parameter, const Url& url) {
  const size_t equals = parameter.find('=');
  const std::string_view key = parameter.substr(0, equals == std::string::npos ? 0 : equals + 1);
  const auto name = VariableNamedBy(parameter.substr(key.size()));
  if (!name) {
    throw Error("FileName has a query, which saved states and traces would keep. Put the query in ",
                "an environment variable, and give its name, as in ",
                Quoted(url.WithoutQuery() + "?$VARIABLE"), ".");
  }
  const std::string value = EnvironmentVariable(*name);
  std::string_view trimmed = Trimmed(value);
  if (key.empty() && trimmed.starts_with('?')) trimmed.remove_prefix(1);
  if (!trimmed.empty()) return Text(key, trimmed);
  throw Error("FileName takes its query from the environment variable ", *name,
              ", which is not set where the data is read.");
}

std::string ExpandQuery(const Url& url) {
  std::string expanded;
  for (size_t at = 1; at < url.query.size();) {
    const size_t end = std::min(url.query.find('&', at), url.query.size());
    expanded += expanded.empty() ? '?' : '&';
    expanded += ExpandParameter(std::string_view(url.query).substr(at, end - at), url);
    at = end + 1;
  }
  return expanded;
}

}  // namespace

std::optional<Url> ParseFileUrl(std::string_view file_name) {
  constexpr std::string_view kAdvice = "Put them in ~/.netrc instead.";
  if (const auto name = VariableNamedBy(Trimmed(file_name))) {
    return Url::Parse(EnvironmentVariable(*name), "FileName", kAdvice);
  }
  std::optional<Url> url = Url::Parse(file_name, "FileName", kAdvice);
  if (url) url->query = ExpandQuery(*url);
  return url;
}

}  // namespace sluice
