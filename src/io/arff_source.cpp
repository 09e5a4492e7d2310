#include "io/arff_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "data/statistics.hpp"
#include "io/arff.hpp"
#include "io/csv_write.hpp"

namespace kentron::io {
namespace {

class ArffSource final : public Source {
 public:
  explicit ArffSource(Bytes text)
      : arff_(std::move(text)), header_(data::Header::of(arff_.table())) {}

  [[nodiscard]] const data::Header& header() const override { return header_; }

  Table read(std::span<const Wanted>, const NaValues&) override {
    if (arff_.table().cells.rows == 0) throw DataError("there are no rows");
    return arff_.table();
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
    const char* copied = arff_.text().data();
    std::string pending;
    const auto copy_up_to = [&](const char* end) {
      pending.append(std::exchange(copied, end), end);
    };
    copy_up_to(arff_.header().data_line.data());
    pending += new_attributes(results);
    for (std::size_t i = 0; i < results.labels.size(); ++i) {
      std::vector<std::string> values{fmt::to_string(results.labels[i])};
      if (!results.distances.empty()) values.push_back(fmt::to_string(results.distances[i]));
      copy_up_to(arff_.row_text(i).data());
      pending += arff_.row_with(i, values);
      copied += arff_.row_text(i).size();
      if (pending.size() >= 1 << 18) output.write(std::exchange(pending, {}));
    }
    copy_up_to(arff_.text().data() + arff_.text().size());
    output.write(pending);
  }

 private:
  [[nodiscard]] std::string new_attributes(const RowResults& results) const {
    const std::string_view text = arff_.text();
    const std::size_t first_break = text.find_first_of("\r\n");
    const std::string_view line_break =
        text.substr(first_break, text.substr(first_break).starts_with("\r\n") ? 2 : 1);
    std::string lines =
        fmt::format("@attribute {} {{{}}}{}", header_.new_name("cluster"),
                    fmt::join(data::all_positions(results.clusters), ","), line_break);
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
