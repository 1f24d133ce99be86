#include "Core/Inspection/Verification.h"

#include <set>

#include "Core/Inspection/Description.h"
#include "Core/ParticleFiles/DataFileReader.h"
#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Core/Sources/Patches/PatchStore.h"

namespace sluice {
namespace {

struct FileCheck {
  std::string file;
  std::vector<uint32_t> steps;
  std::function<void()> run;  // Throws Error.
};
using FileChecks = std::vector<FileCheck>;

// Checks the step's own description, and adds the checks of any files but its tables.
using ListChecks = std::function<void(uint32_t step, FileChecks&)>;

void CheckTable(StoreFiles& files, const TableInfo& table) {
  constexpr uint64_t kBatchBytes = 4 * kMiB;
  TableReader reader(files, table);
  for (size_t block = 0; block < table.blocks; ++block) {
    const std::vector<TableEntry> entries = reader.Entries(block);
    reader.MayHold(entries[0].key);
    for (size_t at = 0; at < entries.size();) {
      Lookup lookup(files);
      const uint64_t first = entries[at].offset;
      for (; at < entries.size() && entries[at].offset - first < kBatchBytes; ++at) {
        lookup.Add(at, entries[at].key, {&table, 1});
      }
      lookup.Read([](size_t, ByteView) {});
    }
  }
}

void CheckPatchFile(const PatchStore& store, uint32_t step, uint32_t file) {
  constexpr size_t kBatch = 64;
  const auto chunks = store.ChunksOf(step);
  const auto facts = store.FactsAt(step);
  for (uint32_t place = 0; place < facts->arrays.size(); ++place) {
    const Centering centering = store.catalog().arrays[facts->arrays[place]].centering;
    std::vector<uint64_t> patches = chunks->IndexOf(file)->patches;
    std::erase_if(patches, [&](uint64_t patch) {
      return store.pyramids().Samples(centering, patch).Empty() ||
             !store.HasChunks({step, store.pyramids().ZoneOf(patch), facts->arrays[place]});
    });
    for (int level = 0; level <= store.pyramids().Finest(); ++level) {
      for (size_t at = 0; at < patches.size(); at += kBatch) {
        (void)chunks->Read(level, place,
                           std::span(patches).subspan(at, std::min(kBatch, patches.size() - at)));
      }
    }
  }
}

void CheckParticleFile(const ParticleStore& store, const ParticleStore::Step& step, uint32_t file) {
  DataFileReader reader(store.files(), store.PathOf(step, file), step, {file, 0, kCellsPerFile});
  const IndexHead head = reader.ReadHead();
  reader.CheckHeader(head);
  std::vector<Bytes> room(step.arrays.size());
  reader.Read(head, 0, head.tiers.size(), ParticleFilter(step.arrays, std::nullopt, "", {}),
              [&](std::span<const uint32_t> places) {
                std::vector<std::byte*> out;
                for (Bytes& tuples : room) {
                  tuples.resize(places.size() * step.arrays[out.size()].TupleBytes());
                  out.push_back(tuples.data());
                }
                return out;
              });
}

std::optional<Damage> Attempt(const FileCheck& check) {
  try {
    check.run();
    return std::nullopt;
  } catch (const Aborted&) {
    throw;
  } catch (const Error& failure) {
    return Damage{check.file, failure.what(), check.steps};
  }
}

Verification CheckAll(Job& job, const StoreReader& store, const std::vector<double>& times,
                      const ListChecks& list) {
  Verification found{times, 1};
  StoreFiles& files = store.files();
  const Manifest& manifest = store.manifest();
  const std::string snapshot = files.paths().Snapshot(manifest.commit);
  FileChecks checks;
  if (!files.files().IsRemote() && files.files().Exists(snapshot)) {
    const SealedFormat& format = files.paths().kind().manifest;
    checks.push_back({snapshot, {}, [&] {
                        Unseal(format, ReadSealedFile(format, files.files(), snapshot), snapshot);
                      }});
  }
  for (const auto& [number, ref] : manifest.steps) {
    const auto read_step = [&, step = number] {
      const auto contents = store.Step(step);
      list(step, checks);
      for (const TableInfo& table : contents->tables) {
        checks.push_back({files.paths().Table(table.file), {step}, [&files, table] {
                            CheckTable(files, table);
                          }});
      }
    };
    if (auto damage = Attempt({files.paths().Step(ref.file), {number}, read_step})) {
      found.damaged.push_back(std::move(*damage));
    }
    ++found.files;
  }
  std::vector<std::optional<Damage>> outcomes(checks.size());
  const auto run = [&](int64_t at) { outcomes[at] = Attempt(checks[at]); };
  job.ForEach(std::ssize(checks), run);
  for (std::optional<Damage>& damage : outcomes) {
    if (damage) found.damaged.push_back(std::move(*damage));
  }
  found.files += std::ssize(checks);
  found.bytes = files.counts().bytes;
  return found;
}

// A grid that does not move has its points under one step, so damage there affects later steps too.
Verification CheckField(Job& job, const StoredField& store, const ListChecks& list) {
  std::map<uint32_t, std::set<uint32_t>> borrowers;
  Verification found =
      CheckAll(job, store.store(), store.catalog().times, [&](uint32_t step, FileChecks& checks) {
        list(step, checks);
        const auto facts = store.FactsAt(step);
        for (const ZoneOutline& outline : facts->outlines) {
          for (const uint32_t filed : {outline.points_step, outline.cells_step}) {
            if (filed != step) borrowers[filed].insert(step);
          }
        }
      });
  for (Damage& damage : found.damaged) {
    if (damage.steps.empty()) continue;
    std::ranges::copy(borrowers[damage.steps[0]], std::back_inserter(damage.steps));
  }
  return found;
}

Verification VerifyBlocklets(Job& job, const Origin& origin) {
  return CheckField(job, BlockletStore(job, origin), [](uint32_t, FileChecks&) {});
}

Verification VerifyPatches(Job& job, const Origin& origin) {
  const PatchStore store(job, origin);
  return CheckField(job, store, [&](uint32_t step, FileChecks& checks) {
    const auto chunks = store.ChunksOf(step);
    for (uint32_t file = 0; file < chunks->step().files.size(); ++file) {
      checks.push_back({chunks->PathOf(file), {step}, [&store, step, file] {
                          CheckPatchFile(store, step, file);
                        }});
    }
  });
}

Verification VerifyParticles(Job& job, const Origin& origin) {
  const ParticleStore store(job, origin);
  return CheckAll(job, store.store(), store.series().times,
                  [&](uint32_t number, FileChecks& checks) {
                    const auto step = store.ReadStep(job, number);
                    for (uint32_t file = 0; file < step->files.size(); ++file) {
                      checks.push_back({store.PathOf(*step, file), {number}, [&store, step, file] {
                                          CheckParticleFile(store, *step, file);
                                        }});
                    }
                  });
}

}  // namespace

const StoreKind& KindOfStore(const Origin& origin) {
  const auto file = origin.files->Open(origin.path);
  Bytes magic(std::min<uint64_t>(file->Size(), 8));
  file->Read(0, magic);
  const std::array kinds{&kBlockletKind, &kParticleKind, &kPatchKind};
  for (const StoreKind* kind : kinds) {
    if (AsText(magic) == kind->manifest.magic) return *kind;
  }
  for (const StoreKind* kind : kinds) {
    if (origin.path.ends_with(Text(".", kind->extension))) return *kind;
  }
  throw Error(Quoted(origin.path), " is not a .blocklets, .lodparticles or .patches data set.");
}

Verification Verify(Job& job, const Origin& origin) {
  const StoreKind& kind = KindOfStore(origin);
  const auto verify = &kind == &kBlockletKind ? VerifyBlocklets
                      : &kind == &kPatchKind  ? VerifyPatches
                                              : VerifyParticles;
  Verification found;
  if (auto damage = Attempt({origin.path, {}, [&] { found = verify(job, origin); }})) {
    found.damaged.push_back(std::move(*damage));
  }
  return found;
}

std::string ToJson(const Verification& verification) {
  const auto damage_json = [&](const Damage& damage) {
    std::vector<double> times;
    for (const uint32_t step : damage.steps) {
      if (step < verification.times.size()) times.push_back(verification.times[step]);
    }
    return Text(R"({"file": )", JsonString(damage.file), R"(, "message": )",
                JsonString(damage.message), R"(, "steps": )",
                JsonList(damage.steps, std::identity()), R"(, "times": )",
                JsonList(times, std::identity()), "}");
  };
  return Text(R"({"ok": )", verification.damaged.empty() ? "true" : "false", R"(, "files": )",
              verification.files, R"(, "bytes": )", verification.bytes, R"(, "damaged": )",
              JsonList(verification.damaged, damage_json), "}");
}

}  // namespace sluice
