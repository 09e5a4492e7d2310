#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace kentron::io {

/// A byte of a part's text.
struct Spot {
  /// From 1. It takes a pass over the text, so it is for messages.
  [[nodiscard]] std::size_t line() const;
  /// As in "line 7", or "b.csv: line 7" among several parts.
  [[nodiscard]] std::string name() const;

  const Part* part = nullptr;
  std::size_t offset = 0;
};

/// Some of a part's text, which stays in memory for as long as this lives.
struct Passage {
  /// From `first` up to `end`, or as far as the text goes.
  static Passage of(const Part& part, std::size_t first, std::size_t end) {
    Bytes bytes = Bytes::of(part.bytes, first, end);
    return {{&part, first}, bytes.view, std::move(bytes.owner)};
  }

  [[nodiscard]] std::size_t end() const { return start.offset + text.size(); }
  /// These two take pointers into `text`.
  [[nodiscard]] Spot spot(const char* at) const {
    return {start.part, start.offset + (at - text.data())};
  }
  [[nodiscard]] Passage within(std::string_view some) const {
    return {spot(some.data()), some, hold};
  }

  Spot start;
  std::string_view text;
  std::shared_ptr<const void> hold;
};

}  // namespace kentron::io
