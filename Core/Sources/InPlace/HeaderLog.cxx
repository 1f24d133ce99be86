#include "Core/Sources/InPlace/HeaderLog.h"

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

// Past this, as with the coordinates of a very large grid, each rank reads for itself.
constexpr int64_t kMostLoggedBytes = 128 * kMiB;

void AppendTexts(Bytes& out, const std::vector<std::string>& texts) {
  AppendValue(out, texts.size());
  for (const std::string& text : texts) AppendSequence(out, text);
}

std::vector<std::string> TakeTexts(ByteReader& reader) {
  std::vector<std::string> texts(reader.Value<size_t>());
  for (std::string& text : texts) text = reader.String();
  return texts;
}

Bytes EncodeVariables(const std::vector<Variable>& variables) {
  Bytes out;
  for (const Variable& variable : variables) {
    AppendSequence(out, variable.name);
    AppendValue(out, variable.is_numeric);
    AppendValue(out, variable.type);
    AppendSequence(out, variable.shape);
    AppendSequence(out, variable.chunk);
    AppendValue(out, variable.is_filtered);
    AppendTexts(out, variable.dimensions);
    AppendTexts(out, variable.other_files);
    AppendSequence(out, variable.fault);
    AppendValue(out, variable.attributes.size());
    for (const auto& [name, attribute] : variable.attributes) {
      AppendSequence(out, name);
      AppendSequence(out, attribute.text);
      AppendSequence(out, attribute.numbers);
      AppendValue(out, attribute.type);
    }
  }
  return out;
}

std::vector<Variable> DecodeVariables(ByteView encoded) {
  std::vector<Variable> variables;
  for (ByteReader reader(encoded); !reader.rest().empty();) {
    Variable& variable = variables.emplace_back();
    variable.name = reader.String();
    variable.is_numeric = reader.Value<bool>();
    variable.type = reader.Value<ScalarType>();
    variable.shape = reader.Vector<int64_t>();
    variable.chunk = reader.Vector<int64_t>();
    variable.is_filtered = reader.Value<bool>();
    variable.dimensions = TakeTexts(reader);
    variable.other_files = TakeTexts(reader);
    variable.fault = reader.String();
    for (auto count = reader.Value<size_t>(); count > 0; --count) {
      Attribute& attribute = variable.attributes[reader.String()];
      attribute = {reader.String(), reader.Vector<double>(), reader.Value<ScalarType>()};
    }
  }
  return variables;
}

class LoggedFile final : public ArrayFile {
 public:
  LoggedFile(HeaderLog& log, std::string name,
             std::function<std::shared_ptr<const ArrayFile>()> open)
      : log_(log), name_(std::move(name)), open_(std::move(open)) {}

  [[nodiscard]] std::vector<Variable> List() const override {
    return DecodeVariables(log_.Answer(name_, [&] { return EncodeVariables(open_()->List()); }));
  }

  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override {
    int64_t bytes = SizeOf(variable.type);
    for (const int64_t size : count) bytes *= size;
    if (bytes > kMostLoggedBytes) return open_()->Read(variable, start, count, out);
    Bytes question;
    AppendTexts(question, {name_, variable.name});
    AppendSequence(question, start);
    AppendSequence(question, count);
    const auto read = [&] {
      Bytes values(bytes);
      open_()->Read(variable, start, count, values.data());
      return values;
    };
    std::ranges::copy(log_.Answer(std::string(AsText(question)), read), out);
  }

 private:
  HeaderLog& log_;
  std::string name_;
  std::function<std::shared_ptr<const ArrayFile>()> open_;
};

Bytes EncodePart(const std::optional<ObjectStore::Part>& part) {
  Bytes out;
  if (!part) return out;
  AppendSequence(out, part->bytes);
  AppendSequence(out, part->edition);
  if (part->size) AppendValue(out, *part->size);
  return out;
}

std::optional<ObjectStore::Part> DecodePart(ByteView encoded) {
  if (encoded.empty()) return std::nullopt;
  ByteReader reader(encoded);
  ObjectStore::Part part{reader.Vector<std::byte>(), {}, reader.String()};
  if (!reader.rest().empty()) part.size = reader.Value<uint64_t>();
  return part;
}

class LoggedStore final : public ObjectStore {
 public:
  LoggedStore(HeaderLog& log, ObjectStore& store) : log_(log), store_(store) {}

  [[nodiscard]] const std::string& name() const override { return store_.name(); }
  [[nodiscard]] bool IsRemote() const override { return store_.IsRemote(); }
  [[nodiscard]] uint64_t Stamp() const override { return store_.Stamp(); }
  void Interrupt() override { store_.Interrupt(); }

  Pending Fetch(const std::string& key, uint64_t offset, uint64_t bytes) override {
    const Pending begun = log_.is_replay() ? Pending() : store_.Fetch(key, offset, bytes);
    return [=, this] {
      return DecodePart(log_.Answer(
          Text("object ", offset, " ", bytes, " ", name(), "/", key),
          [&] { return EncodePart(begun ? begun() : store_.Fetch(key, offset, bytes)()); }));
    };
  }

  [[nodiscard]] std::vector<std::string> List() const override {
    const Bytes names = log_.Answer("names " + name(), [&] {
      Bytes encoded;
      AppendTexts(encoded, store_.List());
      return encoded;
    });
    ByteReader reader(names);
    return TakeTexts(reader);
  }

 private:
  HeaderLog& log_;
  ObjectStore& store_;
};

}  // namespace

HeaderLog::HeaderLog(ByteView encoded) : is_replay_(true) {
  ByteReader reader(encoded);
  for (auto count = reader.Value<size_t>(); count > 0; --count) {
    uint64_t& checksum = checksums_[reader.String()];
    checksum = reader.Value<uint64_t>();
  }
  while (!reader.rest().empty()) {
    Bytes& answer = answers_[reader.Value<uint64_t>()];
    answer = reader.Vector<std::byte>();
  }
}

Bytes HeaderLog::Encode() const {
  Bytes out;
  AppendValue(out, checksums_.size());
  for (const auto& [question, checksum] : checksums_) {
    AppendSequence(out, question);
    AppendValue(out, checksum);
  }
  for (const auto& [checksum, answer] : answers_) {
    AppendValue(out, checksum);
    AppendSequence(out, answer);
  }
  return out;
}

Bytes HeaderLog::Answer(const std::string& question, const std::function<Bytes()>& find) {
  std::unique_lock lock(mutex_);
  if (const auto known = checksums_.find(question); known != checksums_.end())
    return answers_.at(known->second);
  lock.unlock();
  Bytes answer = find();
  lock.lock();
  if (is_replay_ || bytes_ + std::ssize(answer) > kMostLoggedBytes) return answer;
  const uint64_t checksum = checksums_[question] = Checksum(answer);
  if (answers_.try_emplace(checksum, answer).second) bytes_ += std::ssize(answer);
  return answer;
}

std::shared_ptr<const ArrayFile> HeaderLog::Logged(
    const std::string& name, std::function<std::shared_ptr<const ArrayFile>()> open) {
  return std::make_shared<LoggedFile>(*this, name, std::move(open));
}

std::unique_ptr<ObjectStore> HeaderLog::Logged(ObjectStore& store) {
  return std::make_unique<LoggedStore>(*this, store);
}

}  // namespace sluice
