// How the pager turns the source's pages into frames.
#include <map>

#include "Core/Paging/Pager.h"

namespace sluice {

const PageTransform* Pager::Adopt(std::unique_ptr<const PageTransform> transform) {
  const std::string signature = transform->Signature();
  const std::lock_guard lock(mutex_);
  return transforms_.try_emplace(signature, std::move(transform)).first->second.get();
}

int64_t Pager::FrameBytes(const PageId& id) const {
  if (id.transform != nullptr) return id.transform->FrameBytes(id.key);
  return source_->layout().BytesOf(id.key);
}

bool Pager::Exists(const PageId& id) const {
  try {
    return id.transform != nullptr ? id.transform->HasFrame(id.key)
                                   : source_->layout().HasPage(id.key);
  } catch (const Error&) {
    return false;  // Whoever needs the page meets the failure again.
  }
}

void Pager::Fill(CachedPage& page, std::span<const ByteView> from) {
  if (page.id.transform != nullptr) {
    page.id.transform->Fill(page.id.key, from, page.frame);
  } else {
    std::ranges::copy(from[0], page.frame);
  }
  page.loaded = true;
}

// A frame that is made from just its own page is filled as soon as that page arrives. Other frames
// wait for the whole batch.
int64_t Pager::ReadFrames(const std::vector<CachedPage*>& batch, bool is_ahead) {
  std::vector<Key> keys;
  std::vector<std::pair<CachedPage*, std::vector<Key>>> assembled;
  std::vector<CachedPage*> plain;
  for (CachedPage* page : batch) {
    const size_t first = keys.size();
    const auto& [key, transform] = page->id;
    transform != nullptr ? transform->ListPages(key, keys) : keys.push_back(key);
    if (keys.size() == first + 1 && keys.back() == key) {
      plain.push_back(page);
      continue;
    }
    assembled.emplace_back(page,
                           std::vector(keys.begin() + static_cast<int64_t>(first), keys.end()));
    keys.resize(first);
  }

  std::map<Key, std::optional<Bytes>> kept;
  for (const auto& [page, parts] : assembled) {
    for (const Key& key : parts) kept.try_emplace(key);
  }
  for (const auto& [key, bytes] : kept) {
    const auto plain_end = keys.begin() + std::ssize(plain);
    if (std::find(keys.begin(), plain_end, key) == plain_end) keys.push_back(key);
  }
  const auto deliver = [&](size_t at, ByteView bytes) {
    if (const auto part = kept.find(keys[at]); part != kept.end()) {
      part->second.emplace(bytes.begin(), bytes.end());
    }
    if (at >= plain.size()) return;
    Fill(*plain[at], {&bytes, 1});
    if (IsSlow()) ++events_;  // The rest may be a long time coming.
  };
  pages_read_ += std::ssize(keys);
  is_ahead ? source_->ReadAhead(keys, deliver) : source_->Read(keys, deliver);

  for (const auto& [page, parts] : assembled) {
    std::vector<ByteView> views;
    for (const Key& key : parts) views.emplace_back(*kept[key]);
    Fill(*page, views);
  }
  return std::ssize(keys);
}

}  // namespace sluice
