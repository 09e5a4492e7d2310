#include "io/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/csv_margins.hpp"
#include "io/csv_number.hpp"
#include "io/csv_top.hpp"
#include "io/joined_columns.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

class LayoutFinder {
 public:
  /// A part is written as its `leader` is, if that is not null.
  LayoutFinder(const Part& part, const CsvOptions& options, const Memory& memory,
               const CsvLayout* leader)
      : part_(part), options_(options), memory_(memory), leader_(leader) {}

  /// Nothing, if the part holds no record.
  std::optional<CsvLayout> find() && {
    Sample sample = sample_head();
    if (sample.records.empty()) return std::nullopt;
    for (const Record& record : sample.records) check_size(head_, record);
    layout_.delimiter = sample.delimiter;
    layout_.usual_size = sample.usual_size;
    const bool goes_on = goes_on_without_header(sample.records);
    const std::size_t titles = goes_on ? 0 : count_titles(sample);
    std::vector<Cell>& first_cells = sample.records[titles].cells;
    if (layout_.header_is_short) first_cells.insert(first_cells.begin(), Cell());
    sample.add_late_values(titles, head_, memory_);

    const Records records = Records(sample.records).subspan(titles);
    const Record& first = records[0];
    const bool has_header = leader_ != nullptr ? leader_->has_header() && !goes_on
                            : options_.header
                                ? *options_.header
                                : layout_.header_is_short || starts_with_header(head_, records);
    layout_.titles = titles;
    if (titles > 0) {
      const Record& title = sample.records[titles - 1];
      const bool names_follow = has_header && count_cells(first, is_text) > 0;
      if (!names_follow && !is_comment(title)) refuse_title_without_header(head_, title, sample);
      layout_.notes.push_back(
          part_.says(fmt::format("the table starts on line {}; what is above it was skipped",
                                 head_.spot(first.text.data()).line())));
    }
    if (first.bad_quote != nullptr) refuse_bad_quote(head_, first);
    layout_.body = head_.spot(first.text.data());
    layout_.body_end = part_.bytes.size();
    if (has_header) take_header(first);
    find_filled(records, std::max(sample.width, has_header ? first.filled_width() : 1));
    if (layout_.filled.size() > 1) {
      trim_end();
      trim_units(records.first(sample.count_before(head_, layout_.body_end) - titles));
    }
    return std::move(layout_);
  }

 private:
  /// The head is made longer until it holds the whole sample.
  Sample sample_head() {
    for (std::size_t size = kBlockBytes;; size *= 2) {
      head_ = Passage::of(part_, 0, size);
      Sample sample = sample_of(head_.text);
      const bool is_too_long =
          !sample.records.empty() && sample.records.back().text.size() > kMostRowBytes;
      if (!sample.rest.empty() || size >= part_.bytes.size() || is_too_long) return sample;
    }
  }

  [[nodiscard]] Sample sample_of(std::string_view table) const {
    if (table.starts_with("\xEF\xBB\xBF")) table.remove_prefix(3);
    std::optional<char> delimiter = options_.delimiter;
    const std::size_t first_line = std::min(table.find_first_of("\r\n"), table.size());
    const bool has_sep_line = table.starts_with("sep=") && first_line == 5;
    if (has_sep_line && !delimiter) delimiter = table[4];
    const std::size_t skip = std::max<std::size_t>(options_.skip.value_or(0), has_sep_line ? 1 : 0);
    for (std::size_t i = 0; i < skip && !table.empty(); ++i) table = after_line(table);
    if (leader_ == nullptr) return Sample::of(table, delimiter);
    // Little is left to decide, and there may be thousands of parts.
    constexpr std::size_t kFewRecords = 24;
    return {table, leader_->delimiter, leader_->titles + kFewRecords};
  }

  /// As the later parts that `split` makes. A first row that could be other names is taken as such.
  [[nodiscard]] bool goes_on_without_header(Records records) const {
    if (leader_ == nullptr || !leader_->has_header()) return false;
    const std::vector<std::string>& names = leader_->names;
    const std::vector<Cell>& cells = records[0].cells;
    if (cells.size() < names.size()) return false;
    if (std::ranges::find(records, leader_->header_text, &Record::text) != records.end())
      return false;
    bool has_data = false;
    for (std::size_t j = 0; j < names.size(); ++j) {
      if (!is_filled(cells[j])) continue;
      if (std::ranges::find(names, composed(cells[j].value())) != names.end()) return false;
      has_data = has_data || (!looks_numeric(names[j]) &&
                              (is_number(cells[j]) || Below(records, j).repeats_first));
    }
    return has_data;
  }

  std::size_t count_titles(const Sample& sample) {
    const Records records = sample.records;
    if (leader_ != nullptr) {
      layout_.header_is_short = leader_->header_is_short;
      const auto same = std::ranges::find(records, leader_->header_text, &Record::text);
      if (same != records.end() && (same == records.begin() || !options_.skip)) {
        const bool is_below_data = std::any_of(records.begin(), same, [&](const Record& above) {
          return above.cells.size() == leader_->usual_size && count_cells(above, is_number) > 0;
        });
        if (!is_below_data) return same - records.begin();
      }
      if (!leader_->has_header() && leader_->titles == 0) return 0;
    }
    for (std::size_t titles = 0;; ++titles) {
      layout_.header_is_short =
          options_.header != false && is_short_header(records.subspan(titles), sample);
      if (layout_.header_is_short || options_.skip || !is_title(records.subspan(titles), sample)) {
        return titles;
      }
    }
  }

  /// The start of the line after a record of the head.
  [[nodiscard]] Spot after(const Record& record) const {
    return head_.spot(after_line({record.text.end(), head_.text.end()}).data());
  }

  void take_header(const Record& header) {
    layout_.header_text = header.text;
    layout_.header_offset = layout_.body.offset;
    for (const Cell& cell : std::span(header.cells).first(header.filled_width())) {
      layout_.names.push_back(composed(cell.value()));
    }
    layout_.body = after(header);
  }

  void find_filled(Records records, std::size_t width) {
    // Rows that are wider than the leader's are faults, and are refused when they are read.
    if (leader_ != nullptr) {
      width = std::min(width, std::max(leader_->usual_size, leader_->names.size()));
    }
    for (std::size_t j = 0; j < width; ++j) {
      const auto has_value = [j](const Record& record) {
        return j < record.cells.size() && is_filled(record.cells[j]);
      };
      if (std::ranges::any_of(records, has_value)) layout_.filled.push_back(j);
    }
  }

  void tell(const Passage& row, std::string_view content) {
    layout_.notes.push_back(fmt::format("{} ({}) {}, and is not clustered", row.start.name(),
                                        excerpt(row.text), content));
  }

  /// Takes footnotes and a row of totals off the end of the body.
  void trim_end() {
    Passage tail = tail_of(layout_.body, layout_.delimiter);
    const auto cut_at = [&](std::string_view margin, std::string_view content) {
      if (margin.empty()) return;
      tell(tail.within(margin.substr(0, margin.find_first_of("\r\n"))), content);
      tail.text = {tail.text.data(), margin.data()};
      layout_.body_end = tail.end();
    };
    cut_at(find_footnotes(tail.text, layout_.delimiter), "starts the notes below the table");
    cut_at(find_totals(layout_.body, tail, layout_.delimiter), "holds totals");
  }

  void trim_units(Records rows) {
    layout_.has_units = layout_.has_header() && (leader_ == nullptr || leader_->has_units) &&
                        starts_with_units(rows.subspan(1));
    if (!layout_.has_units) return;
    tell(head_.within(rows[1].text), "holds units or dashes");
    layout_.body = after(rows[1]);
  }

  const Part& part_;
  const CsvOptions& options_;
  const Memory& memory_;
  const CsvLayout* leader_;
  Passage head_;
  CsvLayout layout_;
};

/// The parts in the order in which they may lead: one with few rows shows too little of the table.
std::vector<const Part*> by_evidence(std::span<const Part> parts) {
  constexpr std::size_t kEnoughBytes = 1 << 17;
  std::size_t most = 0;
  std::vector<const Part*> order;
  for (const Part& part : parts) {
    most = std::max(most, std::min(part.bytes.size(), kEnoughBytes));
    order.push_back(&part);
  }
  std::stable_partition(order.begin(), order.end(),
                        [most](const Part* part) { return 2 * part->bytes.size() > most; });
  return order;
}

}  // namespace

std::vector<CsvLayout> find_layouts(std::span<const Part> parts, const CsvOptions& options,
                                    const Memory& memory) {
  std::optional<CsvLayout> leader;
  for (const Part* part : by_evidence(parts)) {
    if (!leader) leader = LayoutFinder(*part, options, memory, nullptr).find();
  }
  if (!leader) throw DataError("there are no rows");
  std::vector<CsvLayout> layouts;
  for (const Part& part : parts) {
    std::optional<CsvLayout> layout =
        &part == leader->body.part ? leader : LayoutFinder(part, options, memory, &*leader).find();
    if (!layout) continue;
    layouts.push_back(std::move(*layout));
    if (!layouts.back().has_header()) continue;
    about_file(part.name, [&] { require_same_names(layouts.back().names, layouts[0].names); });
    if (layouts.size() > 1) layouts.back().names = std::vector<std::string>();
  }
  return layouts;
}

void check_size(const Passage& text, const Record& record) {
  // An open quote runs to the end of the file, and has a message of its own.
  if (record.bad_quote != nullptr) return;
  try {
    check_column_count(record.cells.size());
    check_row_length(record.text.size());
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}", text.spot(record.text.data()).name(), error.what()));
  }
}

void refuse_bad_quote(const Passage& text, const Record& record) {
  const Spot quote = text.spot(record.bad_quote);
  throw DataError(fmt::format(
      "{}: a quoted cell is not closed, or has text after its closing quote ({})", quote.name(),
      excerpt(Passage::of(*quote.part, quote.offset, quote.offset + kBlockBytes).text)));
}

}  // namespace kentron::io
