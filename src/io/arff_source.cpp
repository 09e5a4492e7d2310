#include "io/arff_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/arff.hpp"
#include "io/arff_tokens.hpp"
#include "io/csv_write.hpp"
#include "io/pieces.hpp"

namespace kentron::io {
namespace {

std::string label_text(const RowResults& results, std::size_t label) {
  return results.classes.empty() ? fmt::to_string(label) : results.classes[label];
}

class ArffSource final : public Source {
 public:
  explicit ArffSource(Bytes text)
      : arff_(std::move(text)), header_(data::Header::of(arff_.table())) {}

  [[nodiscard]] const data::Header& header() const override { return header_; }

  data::PagedTable read(std::span<const Wanted>, const NaValues&) override {
    if (arff_.table().cells.rows == 0) throw DataError("there are no rows");
    return data::PagedTable::of(arff_.table());
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return fmt::format("line {}, column '{}'", arff_.line_of_row(row),
                       excerpt(header_.names[column]));
  }

  void write(Output& output, const RowResults& results) const override {
    if (has_extension(output.path(), ".csv")) {
      return write_table_csv(output, arff_.table(), results,
                             [this](std::size_t column, double date) {
                               return arff_.header().dates.at(column).format(date);
                             });
    }
    const char* const data_line = arff_.header().data_line.data();
    const auto end_of_rows = [&](std::size_t rows) {
      return rows == 0 ? data_line : arff_.row_text(rows - 1).end();
    };
    output.write(std::string(arff_.text().data(), data_line) + new_attributes(results));
    const std::size_t rows = results.labels.size();
    write_rows(output, rows, header_.names.size(), [&](std::string& text, std::size_t i) {
      std::vector<std::string> values{label_text(results, results.labels[i])};
      if (!results.distances.empty()) values.push_back(fmt::to_string(results.distances[i]));
      text.append(end_of_rows(i), arff_.row_text(i).begin());
      text += arff_.row_with(i, values);
    });
    output.write({end_of_rows(rows), arff_.text().end()});
  }

 private:
  [[nodiscard]] std::string new_attributes(const RowResults& results) const {
    const std::string_view text = arff_.text();
    const std::size_t first_break = text.find_first_of("\r\n");
    const std::string_view line_break =
        text.substr(first_break, text.substr(first_break).starts_with("\r\n") ? 2 : 1);
    std::vector<std::string> labels(results.classes.empty() ? results.clusters
                                                            : results.classes.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = arff_quoted(label_text(results, i));
    std::string lines =
        fmt::format("@attribute {} {{{}}}{}", header_.new_name(results.label_name()),
                    fmt::join(labels, ","), line_break);
    if (results.distances.empty()) return lines;
    return lines + fmt::format("@attribute {} numeric{}", header_.new_name("distance"), line_break);
  }

  Arff arff_;
  data::Header header_;
};

}  // namespace

std::unique_ptr<Source> make_arff_source(Bytes text) {
  return std::make_unique<ArffSource>(std::move(text));
}

}  // namespace kentron::io
