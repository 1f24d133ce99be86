// Puts together the preview of one array of one zone from the pages that the ranks write.
#pragma once

#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {

class PreviewBuilder {
 public:
  PreviewBuilder(const Preview& preview, ArrayInfo array)
      : preview_(&preview), array_(std::move(array)), tuples_(Samples().Count() * TupleBytes()) {}

  [[nodiscard]] Box Samples() const { return preview_->Samples(array_.centering); }
  [[nodiscard]] ByteView tuples() const { return tuples_; }

  // Threads may add different pages at once.
  void Add(uint64_t blocklet, ByteView page) {
    preview_->Add(array_, blocklet, page, tuples_.data());
  }

  // Appends the part made from `chunks` of blocklets, for another rank's Merge.
  void Export(std::span<const Box> chunks, Bytes& out) const {
    AppendValue<uint64_t>(out, chunks.size());
    for (const Box& chunk : chunks) {
      const Box part = preview_->SamplesFrom(array_.centering, chunk);
      AppendValue(out, part);
      const size_t at = out.size();
      out.resize(at + part.Count() * TupleBytes());
      CopyBox(part, TupleBytes(), tuples_.data(), Samples(), out.data() + at, part);
    }
  }

  void Merge(ByteReader& exported) {
    for (auto parts = exported.Value<uint64_t>(); parts > 0; --parts) {
      const auto part = exported.Value<Box>();
      CopyBox(part, TupleBytes(), exported.Take(part.Count(), TupleBytes()).data(), part,
              tuples_.data(), Samples());
    }
  }

 private:
  [[nodiscard]] int64_t TupleBytes() const { return array_.TupleBytes(); }

  const Preview* preview_;
  ArrayInfo array_;
  Bytes tuples_;
};

}  // namespace sluice
