#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/highest.hpp"
#include "io/text.hpp"
#include "report/html.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostCharts = 12;
constexpr std::size_t kMostDescribed = 6;
/// As in the style sheet.
constexpr std::size_t kShades = 4;

/// A bar for each group, from the mean of all the rows to its own.
std::string means_chart(const Subject& subject, const ExplainedColumn& column) {
  double least = 0;
  double most = 0;
  for (const std::size_t group : subject.shown) {
    least = std::min(least, column.contrast(group, 0));
    most = std::max(most, column.contrast(group, 0));
  }
  // Slight differences must not be stretched to look great.
  const double range = std::max(most - least, 2.0);
  const auto place = [&](double contrast) {
    return 50 + 99 * (contrast - (least + most) / 2) / range;
  };
  std::string html =
      fmt::format(R"(<div class="key">The line is the average, {}</div><div class="bars">)",
                  escaped(amount_text(column, column.averages.overall[0])));
  for (const std::size_t group : subject.shown) {
    const double end = place(column.contrast(group, 0));
    html += fmt::format(R"({}<div class="track {}"><i style="left:{:.1f}%;width:{:.1f}%"></i>)"
                        R"(<u style="left:{:.1f}%"></u></div><span>{}</span>)",
                        subject.chip(group), subject.color_class(group), std::min(end, place(0)),
                        std::abs(end - place(0)), place(0),
                        escaped(amount_text(column, column.averages.clusters.row(group)[0])));
  }
  return html + "</div>";
}

std::string shares_bar(std::span<const double> shares, std::span<const std::size_t> categories) {
  constexpr double kRoomForText = 0.13;
  std::string html = R"(<div class="stack">)";
  const auto add = [&](std::string_view shade, double share) {
    if (!(share > 0.002)) return;
    html += fmt::format(R"(<span class="{}" style="flex-grow:{:.0f}">{}</span>)", shade,
                        1000 * share, share < kRoomForText ? "" : escaped(percent(share)));
  };
  double rest = 1;
  for (std::size_t i = 0; i < categories.size(); ++i) {
    add(fmt::format("s{}", i), shares[categories[i]]);
    rest -= shares[categories[i]];
  }
  add("rest", rest);
  return html + "</div><span></span>";
}

/// A stacked bar for each group, of the telling category and the commonest others.
std::string shares_chart(const Subject& subject, const ExplainedColumn& column) {
  const ColumnAverages& averages = column.averages;
  const std::vector<std::size_t> categories =
      data::highest(averages.overall.size(), kShades, [&](std::size_t i) {
        return std::pair(i == column.telling_category, std::fmax(averages.overall[i], 0));
      });
  std::string html = R"(<div class="key">)";
  for (std::size_t i = 0; i < categories.size(); ++i) {
    html += fmt::format(R"(<span><i class="s{}"></i>{}</span>)", i,
                        escaped(category_text(averages.categories[categories[i]])));
  }
  if (categories.size() < averages.overall.size())
    html += R"(<span><i class="rest"></i>others</span>)";
  html += R"(</div><div class="bars shares">)";
  for (const std::size_t group : subject.shown) {
    html += subject.chip(group) + shares_bar(averages.clusters.row(group), categories);
  }
  return html + "<small>All</small>" + shares_bar(averages.overall, categories) + "</div>";
}

std::string chart(const Subject& subject, const ExplainedColumn& column, std::string_view remark) {
  return fmt::format(
      "<figure><h3>{} <small>{}</small></h3>{}</figure>\n",
      escaped(io::excerpt(column.averages.name)), escaped(remark),
      column.averages.is_number() ? means_chart(subject, column) : shares_chart(subject, column));
}

}  // namespace

std::string comparisons_section(const Subject& subject) {
  if (subject.explanation.groups.size() < 2) return "";
  const std::vector<const ExplainedColumn*> described = subject.described_columns(kMostDescribed);
  const std::vector<const ExplainedColumn*> leading =
      subject.leading_columns(kMostCharts - described.size());
  std::string charts;
  for (const ExplainedColumn* column : described)
    charts += chart(subject, *column, "not clustered on");
  for (const ExplainedColumn* column : leading) {
    charts += chart(subject, *column, column->modes_only ? "share of centers" : "");
  }
  std::string lead =
      fmt::format("Each {}'s average, or its mix of categories", group_noun(subject.model));
  if (leading.size() < subject.explanation.columns.size()) {
    lead += fmt::format(", in the {} columns that differ most", leading.size());
  }
  return section("Column by column", lead + ".",
                 fmt::format("<div class=\"tiles charts\">\n{}</div>", charts));
}

}  // namespace kentron::report
