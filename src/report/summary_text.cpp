#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "data/texts.hpp"
#include "io/text.hpp"
#include "report/grids.hpp"
#include "report/summary.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kPageWidth = 100;
/// Up to this many groups get a paragraph each. Beyond it, the largest get a line each.
constexpr std::size_t kMostParagraphs = 8;
constexpr std::size_t kMostLines = 20;
constexpr std::size_t kMostDescribed = 4;
constexpr std::size_t kMostNames = 5;
constexpr std::size_t kMostScores = 15;
constexpr std::size_t kMostClasses = 10;

using Lines = std::vector<std::string>;

/// Breaks at spaces, and indents the further lines.
std::string wrapped(std::string_view text) {
  std::string out;
  for (std::size_t start = 0, width = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(' ', start + 1), text.size());
    const std::string_view word = text.substr(start, end - start);
    width += io::count_characters(word);
    if (width > kPageWidth && start > 0) {
      out += "\n ";
      width = 1 + io::count_characters(word);
    }
    out += word;
    start = end;
  }
  return out + '\n';
}

/// `alignments` has < or > for each column; the last holds for any further ones.
Lines aligned(const std::vector<Lines>& rows, std::string_view alignments) {
  std::vector<std::size_t> widths;
  for (const Lines& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) {
      widths[j] = std::max(widths[j], io::count_characters(row[j]));
    }
  }
  Lines lines;
  for (const Lines& row : rows) {
    std::string line;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - io::count_characters(row[j]), ' ');
      const bool at_left = alignments[std::min(j, alignments.size() - 1)] == '<';
      if (widths[j] > 0) line += "  " + (at_left ? row[j] + padding : padding + row[j]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(io::excerpt(line, kPageWidth) + '\n');
  }
  return lines;
}

std::string grid_text(const Grid& grid, std::string_view alignments) {
  std::string text = fmt::to_string(fmt::join(aligned(grid.rows, alignments), ""));
  if (!grid.hidden.empty()) text += fmt::format("  ... and {}: see --json\n", grid.hidden);
  return text;
}

Lines cells_of(const Phrase& phrase) {
  return {phrase.subject, phrase.value, phrase.against, phrase.remark};
}

std::vector<Phrase> described_phrases(const Explanation& explanation, const ExplainedGroup& group) {
  std::vector<Phrase> phrases;
  for (const Trait& trait : group.described) {
    if (phrases.size() == kMostDescribed) break;
    phrases.push_back(phrase_of(explanation, explanation.described[trait.column], trait));
  }
  return phrases;
}

std::string paragraphs(const TableModel& model, const Explanation& explanation) {
  std::vector<Lines> rows;
  std::vector<std::size_t> ends;
  for (const ExplainedGroup& group : explanation.groups) {
    for (const Trait& trait : group.traits) {
      rows.push_back(cells_of(phrase_of(explanation, explanation.columns[trait.column], trait)));
    }
    for (Phrase& phrase : described_phrases(explanation, group)) {
      phrase.remark = "not clustered on";
      rows.push_back(cells_of(phrase));
    }
    ends.push_back(rows.size());
  }
  const Lines lines = aligned(rows, "<><");
  std::string text;
  for (std::size_t i = 0, line = 0; i < ends.size(); ++i) {
    const ExplainedGroup& group = explanation.groups[i];
    const std::string size = size_text(model, group);
    text +=
        fmt::format("\n{}{}{}{}\n", group_title(model, group), size.empty() ? "" : ": ", size,
                    is_average(explanation, group) ? " (near the average in every column)" : "");
    while (line < ends[i]) text += lines[line++];
  }
  return text;
}

/// The first described column, and as many traits as fit.
std::string phrases_in(std::size_t width, const Explanation& explanation,
                       const ExplainedGroup& group) {
  std::vector<Phrase> phrases = described_phrases(explanation, group);
  phrases.resize(std::min<std::size_t>(phrases.size(), 1));
  for (const Trait& trait : group.traits) {
    phrases.push_back(phrase_of(explanation, explanation.columns[trait.column], trait));
  }
  std::string text;
  for (const Phrase& phrase : phrases) {
    std::string longer = text + (text.empty() ? "" : "; ") + phrase.subject;
    if (!phrase.value.empty()) longer += fmt::format(": {} {}", phrase.value, phrase.against);
    if (!text.empty() && io::count_characters(longer) > width) break;
    text = std::move(longer);
  }
  return text;
}

std::string one_line_each(const TableModel& model, const Explanation& explanation) {
  const std::vector<std::size_t> shown = shown_groups(explanation, kMostLines);
  Grid grid{{{group_noun(model), model.record ? "rows" : "", model.record ? "share" : ""}}};
  for (const std::size_t i : shown) {
    const ExplainedGroup& group = explanation.groups[i];
    grid.rows.push_back({category_text(group.name, 16), group.rows ? grouped(*group.rows) : "",
                         group.rows ? percent(group.share) : ""});
  }
  const std::size_t room = kPageWidth - io::count_characters(aligned(grid.rows, ">")[0]) - 1;
  grid.rows[0].emplace_back("what sets it apart");
  for (std::size_t line = 0; line < shown.size(); ++line) {
    grid.rows[line + 1].push_back(phrases_in(room, explanation, explanation.groups[shown[line]]));
  }
  if (const std::size_t hidden = explanation.groups.size() - shown.size(); hidden > 0) {
    grid.hidden = fmt::format("{} more {}", grouped(hidden), group_noun(model, hidden));
  }
  return '\n' + grid_text(grid, ">>><");
}

}  // namespace

std::string summary_text(const TableModel& model) {
  const Explanation explanation = explain(model);
  const std::optional<FitRecord>& record = model.record;
  std::string text = wrapped(headline(model)) + wrapped(method_text(model));
  for (const std::string& line : preparation(model, kMostNames)) text += wrapped(line);
  if (record && record->choice) {
    text +=
        '\n' + grid_text(choice_grid(*record->choice, model.centers.rows, kMostScores), ">>>><");
    text += wrapped(io::printable(record->choice->verdict));
  }
  if (explanation.groups.size() > 1) {
    text += '\n';
    for (const std::string& sentence : findings(model, explanation)) text += wrapped(sentence);
    text += fmt::format("Each {} against {}:\n", group_noun(model), baseline_text(model));
  }
  text += explanation.groups.size() <= kMostParagraphs ? paragraphs(model, explanation)
                                                       : one_line_each(model, explanation);
  if (record && record->truth) {
    const Grid grid =
        agreement_grid(*record->truth, shown_groups(explanation, kMostClasses), kMostClasses);
    text += '\n' + wrapped(agreement_text(*record->truth)) + grid_text(grid, "<>");
  }
  return text;
}

std::string test_text(const ClassifierTest& test) {
  return fmt::format("\nAccuracy: {:.2f}% of {}. Each line is a true class:\n{}",
                     100 * test.accuracy, data::counted(test.rows, "test row"),
                     grid_text(confusion_grid(test, kMostClasses), "<>"));
}

}  // namespace kentron::report
