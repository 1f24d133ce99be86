// A small thread-safe cache of shared, immutable objects.
#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace sluice {

// Drops the least recently used objects to keep their total charge within the capacity. A dropped
// object lives on while a caller still holds it.
template <class Key>
class LruCache {
 public:
  explicit LruCache(int64_t capacity) : capacity_(capacity) {}

  // The object under `key`, from `load()` if absent; `T::Charge()` gives its weight. Concurrent
  // misses on one key share a single load and its exception. Each type has keys of its own.
  template <class T, class Load>
  std::shared_ptr<const T> Get(const Key& name, const Load& load) {
    const TypedKey key{TypeOf<T>(), name};
    std::unique_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) {
      Entry& entry = found->second;
      if (entry.loaded) order_.splice(order_.end(), order_, entry.place);
      const Pending pending = entry.object;
      lock.unlock();
      return std::static_pointer_cast<const T>(pending.get());
    }
    std::promise<Object> promise;
    Entry& entry = entries_[key];
    entry.object = promise.get_future();
    lock.unlock();

    std::shared_ptr<const T> object;
    try {
      object = load();
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      entries_.erase(key);
      throw;
    }
    promise.set_value(object);
    lock.lock();
    entry.loaded = true;
    entry.charge = object->Charge();
    entry.place = order_.insert(order_.end(), key);
    charged_ += entry.charge;
    TrimTo(capacity_);
    peak_ = std::max(peak_, charged_);
    return object;
  }

  // Null unless it has been loaded.
  template <class T>
  std::shared_ptr<const T> Find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find({TypeOf<T>(), key});
    if (found == entries_.end() || !found->second.loaded) return nullptr;
    order_.splice(order_.end(), order_, found->second.place);
    return std::static_pointer_cast<const T>(found->second.object.get());
  }

  void SetCapacity(int64_t capacity) {
    const std::lock_guard lock(mutex_);
    capacity_ = capacity;
    TrimTo(capacity_);
  }

  void Clear() {
    const std::lock_guard lock(mutex_);
    TrimTo(-1);
  }

  // The highest total charge since the last call.
  int64_t TakePeak() {
    const std::lock_guard lock(mutex_);
    return std::exchange(peak_, charged_);
  }

 private:
  // Keys come from files, which may give one name to things of different types.
  using TypedKey = std::pair<uintptr_t, Key>;
  using Object = std::shared_ptr<const void>;
  using Pending = std::shared_future<Object>;
  struct Entry {
    Pending object;
    bool loaded = false;
    int64_t charge = 0;
    typename std::list<TypedKey>::iterator place;
  };

  template <class T>
  static uintptr_t TypeOf() {
    static char tag;
    return reinterpret_cast<uintptr_t>(&tag);
  }

  void TrimTo(int64_t limit) {
    while (charged_ > limit && !order_.empty()) {
      const auto oldest = entries_.find(order_.front());
      charged_ -= oldest->second.charge;
      entries_.erase(oldest);
      order_.pop_front();
    }
  }

  std::mutex mutex_;
  std::map<TypedKey, Entry> entries_;
  std::list<TypedKey> order_;  // Loaded entries, oldest first.
  int64_t capacity_;
  int64_t charged_ = 0;
  int64_t peak_ = 0;
};

}  // namespace sluice
