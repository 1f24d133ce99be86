#include "Core/Remote/Url.h"

#include <algorithm>

#include "Core/Base/Environment.h"
#include "Core/Base/Error.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kMaxUrlBytes = 16384;

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsHex(char c) { return IsDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }

// Takes all before the first of `ends` off `text`.
std::string TakeUntil(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return std::string(taken);
}

}  // namespace

std::optional<Url> Url::Parse(std::string_view text, std::string_view property,
                              std::string_view password_advice) {
  // Pasted addresses often bring white space with them.
  text = Trimmed(text);
  Url url{Lowered(TakeUntil(text, ":"))};
  if (!text.starts_with("://") || url.scheme.empty() ||
      !std::ranges::all_of(url.scheme, [](char c) { return IsLetter(c) || IsDigit(c); })) {
    return std::nullopt;
  }
  if (text.size() > kMaxUrlBytes) throw Error(property, " is over ", kMaxUrlBytes, " bytes long.");
  text.remove_prefix(3);
  url.authority = TakeUntil(text, "/?#");

  // A password with a slash in it looks like a port that is not a number.
  const size_t colon = url.authority.find(':', url.authority.find(']') + 1);
  const bool has_odd_port =
      colon != std::string::npos && !std::ranges::all_of(url.authority.substr(colon + 1), IsDigit);
  if (url.authority.find('@') != std::string::npos ||
      (has_odd_port && text.find('@') != std::string_view::npos)) {
    throw Error(property, " has a user name or password in it, which saved states would keep. ",
                password_advice);
  }
  if (has_odd_port || url.authority.empty() || colon == 0) {
    throw Error(property, " needs a host after \"://\", and any port must be a number.");
  }
  url.path = TakeUntil(text, "?#");
  url.query = TakeUntil(text, "#");
  return url;
}

std::string EncodeUrlText(std::string_view text) {
  constexpr std::string_view kAllowed = "-._~!$&'()*+,;=:@/?";
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool is_escape =
        c == '%' && at + 2 < text.size() && IsHex(text[at + 1]) && IsHex(text[at + 2]);
    if (IsLetter(c) || IsDigit(c) || is_escape || kAllowed.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      const auto byte = static_cast<unsigned char>(c);
      encoded += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return encoded;
}

double NetworkTimeoutSeconds() {
  const std::string text = EnvironmentVariable("SLUICE_NETWORK_TIMEOUT");
  if (text.empty()) return 10;
  const double seconds = ParseNumber(text).value_or(0);
  if (seconds >= 0.01 && seconds <= 3600) return seconds;
  throw Error("SLUICE_NETWORK_TIMEOUT is ", Quoted(text),
              "; it must be from 0.01 to 3600 seconds.");
}

}  // namespace sluice
