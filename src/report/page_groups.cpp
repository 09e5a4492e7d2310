#include <fmt/format.h>

#include <algorithm>

#include "data/texts.hpp"
#include "report/html.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostDescribed = 6;

std::string sizes_bar(const Subject& subject) {
  constexpr double kRoomForText = 0.1;
  std::string html = R"(<div class="stack sizes" role="img" aria-label="The share of each">)";
  const auto add = [&](std::string_view color, double share, const std::string& title) {
    html += fmt::format(R"(<span class="{}" style="flex-grow:{:.3f}" title="{}">{}</span>)", color,
                        1000 * share, escaped(title),
                        share < kRoomForText ? "" : escaped(percent(share)));
  };
  double rest = 1;
  for (const std::size_t i : subject.shown) {
    const ExplainedGroup& group = subject.explanation.groups[i];
    add(subject.color_class(i), group.share, group_title(subject.model, group));
    rest -= group.share;
  }
  if (subject.shown.size() < subject.explanation.groups.size()) add("rest", rest, "All others");
  return html + "</div>\n";
}

std::string trait_row(const Phrase& phrase, const Trait& trait, bool starts_part) {
  const char* arrow = trait.contrast > 0 ? R"(<span class="up" title="higher">▲</span>)"
                                         : R"(<span class="down" title="lower">▼</span>)";
  return fmt::format(
      "<tr{}><td>{}</td><td>{}<small>{}</small></td><td>{}</td><td class=\"note\">{}</td></tr>",
      starts_part ? " class=\"first\"" : "", std::abs(trait.contrast) < 0.1 ? "" : arrow,
      escaped(phrase.subject), escaped(phrase.remark), escaped(phrase.value),
      escaped(phrase.against));
}

std::string card(const Subject& subject, std::size_t index) {
  const Explanation& explanation = subject.explanation;
  const ExplainedGroup& group = explanation.groups[index];
  std::string rows;
  for (const Trait& trait : group.traits) {
    rows +=
        trait_row(phrase_of(explanation, explanation.columns[trait.column], trait), trait, false);
  }
  for (std::size_t j = 0; j < std::min(group.described.size(), kMostDescribed); ++j) {
    const Trait& trait = group.described[j];
    rows += trait_row(phrase_of(explanation, explanation.described[trait.column], trait), trait,
                      j == 0);
  }
  return fmt::format(
      "<article class=\"card {}\"><h3>{} <small>{}</small></h3>{}<table>{}</table></article>\n",
      subject.color_class(index), escaped(group_title(subject.model, group)),
      escaped(size_text(subject.model, group)),
      is_average(explanation, group) ? "<small>Near the average in every column.</small>" : "",
      rows);
}

std::string hidden_groups_text(const Subject& subject) {
  const std::vector<ExplainedGroup>& groups = subject.explanation.groups;
  if (subject.shown.size() == groups.size()) return "";
  const std::string shown =
      fmt::format(" This page shows {} of the {}", subject.shown.size(), grouped(groups.size()));
  if (!subject.model.record) return shown + ".";
  const auto [least, most] = std::ranges::minmax_element(groups, {}, &ExplainedGroup::rows);
  return fmt::format("{}, the largest. Sizes run from {} to {}.", shown, grouped(*least->rows),
                     data::counted(*most->rows, "row"));
}

}  // namespace

std::string groups_section(const Subject& subject) {
  const TableModel& model = subject.model;
  std::string cards;
  for (const std::size_t group : subject.shown) cards += card(subject, group);
  const std::string lead = fmt::format(
      "Averages and shares in the data's own units, against {}.{}{}", baseline_text(model),
      subject.explanation.described.empty() ? ""
                                            : " Those below the dashed line were not clustered on.",
      hidden_groups_text(subject));
  // Four cards make two even rows.
  const bool in_pairs = subject.shown.size() == 2 || subject.shown.size() == 4;
  return section(
      fmt::format("What sets each {} apart", group_noun(model)), lead,
      fmt::format("{}<div class=\"tiles{}\">\n{}</div>", model.record ? sizes_bar(subject) : "",
                  in_pairs ? " pairs" : "", cards));
}

}  // namespace kentron::report
