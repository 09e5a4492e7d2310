#include "io/arff_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/arff.hpp"
#include "io/arff_tokens.hpp"
#include "io/csv_write.hpp"
#include "io/joined_columns.hpp"
#include "io/part_rows.hpp"
#include "io/pieces.hpp"

namespace kentron::io {
namespace {

std::string label_text(const RowResults& results, std::size_t label) {
  return results.classes.empty() ? fmt::to_string(label) : results.classes[label];
}

class ArffSource final : public Source {
 public:
  explicit ArffSource(std::span<const Part> parts) {
    for (const Part& part : parts) {
      files_.push_back(about_file(part.name, [&] { return Arff(Bytes::of(part.bytes)); }));
      rows_.add(part.name, files_.back().table().cells.rows);
    }
    table_ = data::PagedTable::of(files_[0].table());
    header_ = data::Header::of(table_.head);
    if (files_.size() > 1) join();
  }

  [[nodiscard]] const data::Header& header() const override { return header_; }

  data::PagedTable read(std::span<const Wanted>, const NaValues&) override {
    if (rows_.rows() == 0) throw DataError("there are no rows");
    return table_;
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    const std::size_t p = rows_.part_of(row);
    return file_says(rows_.name(p), fmt::format("line {}, column '{}'",
                                                files_[p].line_of_row(row - rows_.first_row(p)),
                                                excerpt(header_.names[column])));
  }

  void write(Output& output, const RowResults& results) const override {
    const Arff& first = files_[0];
    if (has_extension(output.path(), ".csv")) {
      return write_table_csv(output, table_, results, Memory::unlimited(),
                             [&first](std::size_t column, double date) {
                               return first.header().dates.at(column).format(date);
                             });
    }
    for (std::size_t p = 1; p < files_.size(); ++p) require_same_attributes(p);
    const std::string_view data_line = first.header().data_line;
    output.write(std::string(first.text().data(), data_line.data()) + new_attributes(results));
    output.write(data_line);
    for (std::size_t p = 0; p < files_.size(); ++p) copy_rows(output, p, results);
  }

 private:
  void join() {
    const std::vector<Wanted> wanted(header_.names.size(), {Wanted::As::listed});
    JoinedColumns columns(wanted, {});
    table_.cells = {ElementType::float64, wanted.size()};
    std::vector<double> weights;
    for (std::size_t p = 0; p < files_.size(); ++p) {
      const Table& part = files_[p].table();
      // Attributes are declared, so even one without values has its type.
      const PartColumns own{part.columns, std::vector(part.columns.size(), true)};
      about_file(rows_.name(p), [&] { columns.add(own).of_part.apply(Window{part.cells}); });
      table_.cells.append({part.cells, part.owner});
      if (!part.weights.empty()) weights.resize(rows_.first_row(p), 1);
      weights.insert(weights.end(), part.weights.begin(), part.weights.end());
    }
    if (!weights.empty()) weights.resize(rows_.rows(), 1);
    table_.head.columns = columns.joined().columns;
    table_.head.weights = std::move(weights);
  }

  /// Rows are copied as they are, below the first part's attributes.
  void require_same_attributes(std::size_t p) const {
    for (std::size_t j = 0; j < header_.names.size(); ++j) {
      const auto declaration = [j](const Arff& file) {
        const Column& column = file.table().columns[j];
        if (column.type == Column::Type::date)
          return std::vector{file.header().dates.at(j).format(0)};
        return column.declared ? column.values : std::vector<std::string>();
      };
      if (declaration(files_[p]) == declaration(files_[0])) continue;
      throw DataError(file_says(
          rows_.name(p), fmt::format("attribute '{}' is not declared as in {}; use a .csv output",
                                     excerpt(header_.names[j]), rows_.name(0))));
    }
  }

  void copy_rows(Output& output, std::size_t p, const RowResults& results) const {
    const Arff& file = files_[p];
    const auto end_of_rows = [&](std::size_t rows) {
      return rows == 0 ? file.header().data_line.end() : file.row_text(rows - 1).end();
    };
    const std::size_t rows = file.table().cells.rows;
    const ResultWindow added = results.window(rows_.first_row(p), rows);
    write_rows(output, rows, header_.names.size(), [&](std::string& text, std::size_t i) {
      std::vector<std::string> values{label_text(results, added.labels[i])};
      if (!added.distances.empty()) values.push_back(fmt::to_string(added.distances[i]));
      text.append(end_of_rows(i), file.row_text(i).begin());
      text += file.row_with(i, values);
    });
    if (p + 1 == files_.size()) output.write({end_of_rows(rows), file.text().end()});
  }

  [[nodiscard]] std::string new_attributes(const RowResults& results) const {
    const std::string_view text = files_[0].text();
    const std::size_t first_break = text.find_first_of("\r\n");
    const std::string_view line_break =
        text.substr(first_break, text.substr(first_break).starts_with("\r\n") ? 2 : 1);
    std::vector<std::string> labels(results.classes.empty() ? results.clusters
                                                            : results.classes.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = arff_quoted(label_text(results, i));
    const std::vector<std::string> names = results.names(header_);
    std::string lines =
        fmt::format("@attribute {} {{{}}}{}", names[0], fmt::join(labels, ","), line_break);
    if (results.distances.empty()) return lines;
    return lines + fmt::format("@attribute {} numeric{}", names[1], line_break);
  }

  std::vector<Arff> files_;
  PartRows rows_;
  data::PagedTable table_;
  data::Header header_;
};

}  // namespace

std::unique_ptr<Source> make_arff_source(std::span<const Part> parts) {
  return std::make_unique<ArffSource>(parts);
}

}  // namespace kentron::io
