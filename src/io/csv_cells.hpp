#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kentron::io {

/// The delimiter of aligned columns: any run of spaces and tabs.
constexpr char kAlignedBlanks = ' ';

/// Enough text to repay handing it to a thread, and little enough to stay in its cache.
constexpr std::size_t kChunkBytes = std::size_t{1} << 18;

struct Cell {
  /// With doubled quotes undone.
  [[nodiscard]] std::string value() const;

  /// Without the quotes or blanks around it.
  std::string_view text;
  bool quoted = false;
};

/// One row of the file. A quoted line break does not end it.
struct Record {
  /// The number of cells up to the last that is not empty; 0 for an empty row.
  [[nodiscard]] std::size_t filled_width() const {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].text.empty()) --width;
    return width;
  }

  /// At most one more than `kMostColumns`.
  std::vector<Cell> cells;
  /// As in the file, without the line break.
  std::string_view text;
  /// A quote that is never closed, or is closed in the middle of a cell; otherwise null.
  const char* bad_quote = nullptr;
};

/// Splits text into records and cells. It knows nothing of what they mean.
class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter) {}

  /// Reads the next record that is not empty. False at the end.
  bool next(Record& record);

  /// The start of the line after the last record read.
  [[nodiscard]] const char* position() const { return at_; }

 private:
  /// The fast way. False if the record is wider than the last, has odd quotes, or is near the end.
  bool split_at_marks(Record& record);
  void split(Record& record);
  void finish(Record& record, const char* end);

  const char* at_;
  const char* end_;
  char delimiter_;
};

/// Cuts the text between records, into pieces of about `size` bytes.
std::vector<std::string_view> cut_into_chunks(std::string_view text, char delimiter,
                                              std::size_t size);

/// The text after its first line.
std::string_view after_line(std::string_view text);

}  // namespace kentron::io
