#include "report/page.hpp"

#include <fmt/format.h>

#include "io/text.hpp"
#include "report/html.hpp"
#include "report/wording.hpp"
#include "uses/examples.hpp"

namespace kentron::report {
namespace {

std::string header_html(const Subject& subject) {
  std::vector<std::string> sentences = findings(subject.model, subject.explanation);
  const std::optional<FitRecord>& record = subject.model.record;
  if (record && record->choice) sentences.push_back(io::printable(record->choice->verdict));
  std::string html = fmt::format("<header><h1>{}</h1>", escaped(headline(subject.model)));
  for (const std::string& sentence : sentences) html += fmt::format("<p>{}</p>", escaped(sentence));
  return html + "</header>\n";
}

std::string truth_section(const Subject& subject) {
  constexpr std::size_t kMostClasses = 30;
  const std::optional<FitRecord>& record = subject.model.record;
  if (!record || !record->truth) return "";
  return section("Against the known classes",
                 agreement_text(*record->truth) + " The table counts rows.",
                 grid_html(agreement_grid(*record->truth, subject.shown, kMostClasses)));
}

std::string preparation_section(const TableModel& model) {
  constexpr std::size_t kMostNames = 30;
  const std::vector<std::string> lines = preparation(model, kMostNames);
  std::string items;
  for (const std::string& line : lines) items += fmt::format("<li>{}</li>", escaped(line));
  const char* lead = lines.empty() ? "No column was left out." : "What was left out or filled.";
  return section("How the data was used", lead,
                 fmt::format("<ul>{}<li>{}</li></ul>", items, escaped(method_text(model))));
}

std::string page_of(const Subject& subject, std::string_view scatter_html,
                    std::string_view examples_html) {
  // Should text from the data ever pass for markup, the policy still lets nothing load or run.
  constexpr std::string_view kStart = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";
  std::string html = fmt::format("{}<title>{}</title>\n<style>{}</style></head>\n<body><main>\n",
                                 kStart, escaped(headline(subject.model)), style_sheet());
  html += header_html(subject);
  html += groups_section(subject);
  html += heat_map_section(subject);
  html += scatter_html;
  html += comparisons_section(subject);
  html += examples_html;
  html += truth_section(subject);
  html += choice_section(subject);
  html += preparation_section(subject.model);
  return html +
         fmt::format("<footer>Made with kentron {}</footer></main></body></html>\n", version());
}

}  // namespace

std::string html_page(const TableModel& model) { return page_of(Subject(model), "", ""); }

std::string html_page(const TableModel& model, const data::PagedTable& table,
                      const RunOptions& run) {
  const Subject subject(model);
  const Examples examples = uses::find_examples(model, table, run);
  Context context(run);
  return page_of(subject, scatter_section(subject, examples.scatter),
                 examples_section(context, subject, examples, table));
}

}  // namespace kentron::report
