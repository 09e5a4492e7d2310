#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "data/texts.hpp"
#include "io/text.hpp"
#include "report/html.hpp"
#include "report/wording.hpp"
#include "space/median.hpp"

namespace kentron::report {
namespace {

constexpr std::array<double, 2> kSize{720, 400};
constexpr double kMargin = 18;

/// Where the points lie along one axis, in the picture's units.
std::vector<double> places_along(const Scatter& scatter, std::size_t axis) {
  std::vector<double> places;
  for (const Scatter::Point& point : scatter.points) places.push_back(point.place[axis]);
  std::vector<double> sorted = places;
  std::ranges::sort(sorted);
  // A few far rows must not squeeze the others into a corner, so they are drawn at the edge.
  const double low = sorted[sorted.size() / 100];
  const double high = sorted[sorted.size() - 1 - sorted.size() / 100];
  const double slack = high > low ? (high - low) / 2 : sorted.back() - sorted.front();
  const double least = std::max(sorted.front(), low - slack);
  const double most = std::min(sorted.back(), high + slack);
  for (double& place : places) {
    const double part = most > least ? std::clamp((place - least) / (most - least), 0.0, 1.0) : 0.5;
    place = kMargin + (axis == 0 ? part : 1 - part) * (kSize[axis] - 2 * kMargin);
  }
  return places;
}

/// Moves a label up or down until it is clear of those before it, lest a 4 and a 9 read as 49.
std::array<double, 2> free_place(std::array<double, 2> place,
                                 const std::vector<std::array<double, 2>>& taken) {
  constexpr std::array<double, 2> kRoom{30, 20};
  const auto is_near = [&](const std::array<double, 2>& other) {
    return std::abs(other[0] - place[0]) < kRoom[0] && std::abs(other[1] - place[1]) < kRoom[1];
  };
  const double wanted = place[1];
  for (const double steps : {0.5, -0.5, 1.0, -1.0, 1.5, -1.5, 2.0, -2.0}) {
    if (std::ranges::none_of(taken, is_near)) break;
    place[1] = std::clamp(wanted + steps * kRoom[1], kMargin, kSize[1] - kMargin);
  }
  return place;
}

std::string axis_text(const TableModel& model, const Scatter::Axis& axis) {
  std::vector<std::string> parts;
  for (const Scatter::Loading& loading : axis.loadings) {
    const ModelColumn& column = model.columns[loading.column];
    const bool is_number = column.role() == Role::numeric;
    const char* more = is_number ? "higher" : "more often";
    const char* less = is_number ? "lower" : "less often";
    parts.push_back(fmt::format("{} {}", loading.rises ? more : less,
                                subject_text({column.name, column.categories}, loading.category)));
  }
  return escaped(fmt::to_string(fmt::join(parts, ", ")));
}

}  // namespace

std::string scatter_section(const Subject& subject, const Scatter& scatter) {
  if (scatter.axes[0].variance == 0) return "";
  const std::array<std::vector<double>, 2> places{places_along(scatter, 0),
                                                  places_along(scatter, 1)};
  std::map<std::size_t, std::array<std::vector<double>, 2>> by_group;
  for (std::size_t i = 0; i < scatter.points.size(); ++i) {
    for (const std::size_t axis : {0, 1})
      by_group[scatter.points[i].group][axis].push_back(places[axis][i]);
  }
  std::string gray;
  std::string colored;
  std::string labels;
  std::vector<std::array<double, 2>> taken;
  for (auto& [group, own] : by_group) {
    const auto place = std::ranges::find(subject.shown, group);
    std::string dots;
    for (std::size_t i = 0; i < own[0].size(); ++i)
      dots += fmt::format("M{:.1f} {:.1f}h.1", own[0][i], own[1][i]);
    (place == subject.shown.end() ? gray : colored) +=
        fmt::format("<path class=\"{}{}\" d=\"{}\"/>\n", subject.color_class(group),
                    (place - subject.shown.begin()) / kColors == 1 ? " square" : "", dots);
    if (place == subject.shown.end()) continue;
    taken.push_back(free_place({median(own[0], {}), median(own[1], {})}, taken));
    labels +=
        fmt::format(R"(<text x="{:.0f}" y="{:.0f}">{}</text>)", taken.back()[0], taken.back()[1],
                    escaped(category_text(subject.explanation.groups[group].name, 12)));
  }
  const std::string up = axis_text(subject.model, scatter.axes[1]);
  const std::string html = fmt::format(
      R"(<figure class="map"><p>{}{}</p><svg viewBox="0 0 {} {}" role="img" )"
      R"(aria-label="The rows, projected onto two dimensions">{}{}{}</svg><p>{} →</p></figure>)",
      up.empty() ? "" : "↑ ", up, kSize[0], kSize[1], gray, colored, labels,
      axis_text(subject.model, scatter.axes[0]));
  const std::string lead = fmt::format(
      "Each dot is one of {}, and similar rows lie close together. This flat view keeps {} of "
      "their "
      "variation, so {} that overlap here may still differ.",
      data::counted(scatter.points.size(), "sampled row"),
      percent(std::min(scatter.axes[0].variance + scatter.axes[1].variance, 1.0)),
      group_noun(subject.model, 2));
  return section("A map of the rows", lead, html);
}

}  // namespace kentron::report
