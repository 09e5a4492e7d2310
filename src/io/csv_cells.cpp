#include "io/csv_cells.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "io/limits.hpp"
#include "simd/csv_marks.hpp"

namespace kentron::io {
namespace {

bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }
bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

bool is_padding(char byte, char delimiter) {
  return byte == ' ' || (byte == '\t' && delimiter != '\t');
}

bool ends_cell(char byte, char delimiter) {
  return byte == delimiter || is_line_break(byte) || (byte == '\t' && delimiter == kAlignedBlanks);
}

const char* skip_padding(const char* at, const char* end, char delimiter) {
  while (at < end && is_padding(*at, delimiter)) ++at;
  return at;
}

const char* find_cell_end(const char* at, const char* end, char delimiter) {
  // Eight bytes at a time, look for the delimiter or a byte up to CR, which covers tab and LF.
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  while (std::endian::native == std::endian::little && end - at >= 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t other = word ^ (kOnes * static_cast<unsigned char>(delimiter));
    const std::uint64_t hits =
        (((other - kOnes) & ~other) | ((word - kOnes * ('\r' + 1)) & ~word)) & (kOnes << 7);
    if (hits != 0) {
      at += std::countr_zero(hits) / 8;
      break;
    }
    at += 8;
  }
  while (at < end && !ends_cell(*at, delimiter)) ++at;
  return at;
}

const char* find_quote(const char* at, const char* end) {
  const void* quote = std::memchr(at, '"', end - at);
  return quote != nullptr ? static_cast<const char*>(quote) : end;
}

/// The quote that closes the one at `opening`, or `end`.
const char* find_closing_quote(const char* opening, const char* end) {
  const char* quote = find_quote(opening + 1, end);
  while (end - quote > 1 && quote[1] == '"') quote = find_quote(quote + 2, end);
  return quote;
}

/// Whether the quote opens a cell. Elsewhere it is an ordinary character, as in 5" nail.
bool opens_cell(const char* quote, const char* record_start, char delimiter) {
  const char* at = quote;
  while (at > record_start && !ends_cell(at[-1], delimiter)) {
    if (!is_padding(*--at, delimiter)) return false;
  }
  return true;
}

/// A late place from `from` to `cut` that is surely outside quotes, as `from` is. After a lone
/// quote that cannot open a cell, no cell is open, whether that quote closed one or was mere text.
const char* late_place_outside_quotes(const char* from, const char* cut, char delimiter) {
  constexpr std::ptrdiff_t kFarthestBack = 4096;
  for (const char* at = cut - 1; at - from > 1 && cut - at < kFarthestBack; --at) {
    const bool is_lone = at[-1] == '"' && at[-2] != '"' && *at != '"';
    if (is_lone && !opens_cell(at - 1, from, delimiter)) return at;
  }
  return from;
}

/// The delimiters, quotes and line breaks of a text, one after another.
class Marks {
 public:
  Marks(const char* start, const char* end, char delimiter)
      : block_end_(start), end_(end), delimiter_(delimiter) {}

  /// Null when too little text is left to look at.
  const char* next() {
    while (bits_ == 0) {
      if (static_cast<std::size_t>(end_ - block_end_) < simd::kMarkedBytes) return nullptr;
      bits_ = simd::csv_marks(block_end_, delimiter_);
      block_end_ += simd::kMarkedBytes;
    }
    const char* const mark = block_end_ - simd::kMarkedBytes + std::countr_zero(bits_);
    bits_ &= bits_ - 1;
    return mark;
  }

 private:
  const char* block_end_;
  const char* end_;
  char delimiter_;
  std::uint64_t bits_ = 0;
};

std::string_view trimmed(const char* first, const char* last) {
  while (first < last && is_blank(*first)) ++first;
  while (first < last && is_blank(last[-1])) --last;
  return {first, last};
}

}  // namespace

std::string Cell::value() const {
  if (!quoted) return std::string(text);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    out += text[i];
    if (text[i] == '"') ++i;
  }
  return out;
}

bool RecordReader::next(Record& record) {
  while (at_ < end_) {
    if (delimiter_ == kAlignedBlanks || !split_at_marks(record)) split(record);
    if (record.bad_quote != nullptr || record.filled_width() > 0) return true;
  }
  return false;
}

bool RecordReader::split_at_marks(Record& record) {
  const char delimiter = delimiter_;
  Marks marks(at_, end_, delimiter);
  record.bad_quote = nullptr;
  // Rows are nearly all as wide as the one before, whose cells are overwritten.
  const char* start = at_;
  for (Cell& cell : record.cells) {
    const char* end = marks.next();
    if (end == nullptr) return false;
    if (*end != '"') {
      cell = {trimmed(start, end)};
    } else {
      if (end != start) return false;
      const char* closing = marks.next();
      while (closing != nullptr && *closing != '"') closing = marks.next();
      end = marks.next();
      if (end == nullptr || end - 1 != closing || *end == '"') return false;
      cell = {trimmed(start + 1, closing), true};
    }
    if (*end != delimiter) {
      record.cells.resize(&cell + 1 - record.cells.data());
      finish(record, end);
      return true;
    }
    start = end + 1;
  }
  return false;
}

void RecordReader::split(Record& record) {
  const char* const end = end_;
  const char delimiter = delimiter_;
  const char* at = at_;
  record.cells.clear();
  record.bad_quote = nullptr;
  while (true) {
    const char* const start = skip_padding(at, end, delimiter);
    if (record.cells.size() > kMostColumns) record.cells.pop_back();
    Cell& cell = record.cells.emplace_back();
    if (start < end && *start == '"') {
      const char* const closing = find_closing_quote(start, end);
      const char* const after = closing == end ? end : closing + 1;
      at = find_cell_end(after, end, delimiter);
      if (closing == end || !trimmed(after, at).empty()) record.bad_quote = start;
      cell = {trimmed(start + 1, closing), true};
    } else {
      at = find_cell_end(start, end, delimiter);
      cell.text = trimmed(start, at);
    }
    if (delimiter == kAlignedBlanks) at = skip_padding(at, end, delimiter);
    if (at == end || is_line_break(*at)) break;
    if (delimiter != kAlignedBlanks) ++at;
  }
  finish(record, at);
}

void RecordReader::finish(Record& record, const char* end) {
  record.text = {at_, end};
  at_ = end + (end == end_ ? 0 : std::string_view(end, end_).starts_with("\r\n") ? 2 : 1);
}

std::vector<std::string_view> cut_into_chunks(std::string_view text, char delimiter,
                                              std::size_t size) {
  std::vector<std::string_view> chunks;
  const char* const end = text.data() + text.size();
  const auto line_end = [end](const char* from) { return after_line({from, end}).data(); };
  for (const char* start = text.data(); start < end;) {
    const char* cut = line_end(start + std::min<std::size_t>(size, end - start));
    // Hop from quote to quote, so that no cut falls on a line break inside a cell.
    const char* const outside = late_place_outside_quotes(start, cut, delimiter);
    for (const char* at = find_quote(outside, cut); at < cut; at = find_quote(at, cut)) {
      if (opens_cell(at, start, delimiter)) at = find_closing_quote(at, end);
      if (at >= cut) cut = line_end(at);
      if (at < end) ++at;
    }
    chunks.emplace_back(start, cut);
    start = cut;
  }
  return chunks;
}

std::string_view after_line(std::string_view text) {
  text.remove_prefix(std::find_if(text.begin(), text.end(), is_line_break) - text.begin());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return text;
}

}  // namespace kentron::io
