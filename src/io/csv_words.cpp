#include "io/csv_words.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "io/text.hpp"

namespace kentron::io {
namespace {

/// In place of an index, while a meaning is not settled.
constexpr double kNoIndex = -1;

}  // namespace

double ChunkWords::add_new(const Cell& cell, const data::Gaps& gaps) {
  if (cell.text.empty()) return count(kBlank);
  if (words_.size() == limit_) return count(gaps.among_words(cell.text) ? kBlank : kUnlisted);
  const auto code = static_cast<std::uint32_t>(counts_.size());
  codes_->add(cell.text, code);
  words_.push_back(cell);
  counts_.push_back(0);
  return count(code);
}

void ColumnWords::add(ChunkWords& chunk,
                      const std::function<std::optional<std::string>(const Cell&)>& read) {
  chunks_.push_back(&chunk);
  cells_ += std::accumulate(chunk.counts_.begin(), chunk.counts_.end(), std::size_t{0});
  unlisted_cells_ += chunk.counts_[ChunkWords::kUnlisted];
  chunk.meanings_ = {data::kGap, kNoIndex};
  for (const Cell& word : chunk.words_) {
    const std::size_t cells = chunk.counts_[chunk.meanings_.size()];
    std::optional<std::string> value = read(word);
    // A cell of only invisible characters looks blank, and is.
    std::string key = value ? spelling_key(*value) : "";
    if (key.empty()) {
      chunk.meanings_.push_back(data::kGap);
    } else if (listed_.size() == limit_ && !indices_.contains(key)) {
      chunk.meanings_.push_back(kNoIndex);
      unlisted_cells_ += cells;
    } else {
      const auto [entry, is_new] = indices_.try_emplace(std::move(key), listed_.size());
      if (is_new) listed_.push_back({texts_.emplace_back(std::move(*value))});
      listed_[entry->second].cells += cells;
      chunk.meanings_.push_back(static_cast<double>(entry->second));
    }
  }
}

void ColumnWords::settle(const std::function<double(std::size_t)>& meaning) {
  for (ChunkWords* chunk : std::exchange(chunks_, {})) {
    for (double& index : chunk->meanings_) {
      if (std::isnan(index)) continue;
      index = index == kNoIndex ? 0 : meaning(static_cast<std::size_t>(index));
    }
  }
}

}  // namespace kentron::io
