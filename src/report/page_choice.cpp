#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text.hpp"
#include "report/html.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr double kLeft = 62;
constexpr double kRight = 306;
constexpr double kTop = 14;
constexpr double kBottom = 146;
constexpr std::size_t kMostTicks = 8;
constexpr std::size_t kMostScores = 200;

/// One score against k, with a dot on the chosen one.
std::string curve(const Subject& subject, double KScore::*score, std::string_view title,
                  std::string_view hint) {
  std::vector<KScore> scores = subject.model.record->choice->scores;
  std::erase_if(scores, [&](const KScore& one) { return !std::isfinite(one.*score); });
  if (scores.size() < 2) return "";
  // From 0, so that slight differences look slight.
  const double lowest = std::min(std::ranges::min(scores, {}, score).*score, 0.0);
  const double highest = std::ranges::max(scores, {}, score).*score;
  const auto part = [](double value, double first, double last) {
    return first == last ? 0.5 : (value - first) / (last - first);
  };
  std::string points;
  std::string marks;
  const std::size_t tick_step = (scores.size() + kMostTicks - 1) / kMostTicks;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double x = std::lerp(kLeft, kRight, part(scores[i].k, scores.front().k, scores.back().k));
    const double y = std::lerp(kBottom, kTop, part(scores[i].*score, lowest, highest));
    points += fmt::format("{:.1f},{:.1f} ", x, y);
    if (i % tick_step == 0) {
      marks += fmt::format(R"(<text x="{:.0f}" y="168">{}</text>)", x, scores[i].k);
    }
    if (std::cmp_equal(scores[i].k, subject.model.centers.rows)) {
      marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="6"/>)", x, y);
    }
  }
  const auto level = [&](double y, double value) {
    return fmt::format(
        R"(<path d="M{} {}H{}"/><text class="end" x="{}" y="{}">{}</text>)", kLeft, y, kRight,
        kLeft - 9, y + 4,
        value >= 1000 && value < 1e6 ? grouped(std::lround(value)) : fmt::format("{:.3g}", value));
  };
  return fmt::format(
      R"(<figure class="curve"><h3>{0} <small>{1}</small></h3>)"
      R"(<svg viewBox="0 0 320 174" role="img" aria-label="{0} for each k">{2}{3})"
      R"(<text class="end" x="40" y="168">k</text><polyline points="{4}"/>{5}</svg></figure>)",
      escaped(title), escaped(hint), level(kTop, highest), level(kBottom, lowest), points, marks);
}

}  // namespace

std::string choice_section(const Subject& subject) {
  const std::optional<FitRecord>& record = subject.model.record;
  if (!record || !record->choice) return "";
  return section(
      "How many clusters?", io::printable(record->choice->verdict),
      fmt::format(
          "<div class=\"tiles\">{}{}{}</div>\n<details><summary>The scores</summary>{}</details>",
          curve(subject, &KScore::calinski_harabasz, "Calinski-Harabasz", "the highest is chosen"),
          curve(subject, &KScore::silhouette, "Silhouette", "higher is clearer"),
          curve(subject, &KScore::error, "Error", "look for a bend"),
          grid_html(choice_grid(*record->choice, subject.model.centers.rows, kMostScores))));
}

}  // namespace kentron::report
