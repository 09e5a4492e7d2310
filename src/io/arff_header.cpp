#include "io/arff_header.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "io/arff_tokens.hpp"
#include "io/limits.hpp"

namespace kentron::io {
namespace {

using Kind = ArffToken::Kind;

/// Takes the next line that is not empty or a comment. At the end, that is an empty view.
std::string_view take_statement(std::string_view& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (ArffTokens(line).more()) return line;
  }
  return text;
}

[[noreturn]] void refuse(std::string_view expected, const ArffToken& found) {
  throw DataError(fmt::format("expected {}, but found {}", expected, found.shown()));
}

std::vector<std::string> read_labels(ArffTokens& tokens) {
  std::vector<std::string> labels;
  std::unordered_set<std::string> seen;
  for (ArffToken label = tokens.next(); label.kind != Kind::close_brace; label = tokens.next()) {
    if (!label.is_value()) refuse("a label or '}'", label);
    if (!seen.insert(labels.emplace_back(label.text)).second) {
      throw DataError(fmt::format("the label {} is listed twice", label.shown()));
    }
  }
  if (tokens.more()) refuse("nothing after '}'", tokens.next());
  return labels;
}

void read_attribute(ArffTokens& tokens, ArffHeader& header) {
  const ArffToken name = tokens.next();
  if (!name.is_value()) refuse("the attribute's name", name);
  Column column{std::string(name.text)};
  const ArffToken type = tokens.next();
  if (type.kind == Kind::open_brace) {
    column = {column.name, Column::Type::text, read_labels(tokens), true};
  } else if (type.is_keyword("string")) {
    column.type = Column::Type::text;
  } else if (type.is_keyword("date")) {
    column.type = Column::Type::date;
    header.dates[header.columns.size()] =
        tokens.more() ? DatePattern(tokens.next().text) : DatePattern();
    if (tokens.more()) throw DataError("a date pattern with blanks or commas needs quotes");
  } else if (type.is_keyword("relational")) {
    throw DataError(
        fmt::format("'{}' is relational: its cells are tables, which cannot be clustered",
                    excerpt(column.name)));
  } else if (!type.is_keyword("numeric") && !type.is_keyword("real") &&
             !type.is_keyword("integer")) {  // a range may follow these, and means nothing
    refuse("numeric, real, integer, string, date or {labels}", type);
  }
  header.columns.push_back(std::move(column));
}

}  // namespace

bool is_arff(std::string_view text) {
  ArffTokens tokens(take_statement(text));
  return tokens.more() && *tokens.position() == '@' && tokens.next().is_keyword("@relation");
}

ArffHeader read_arff_header(std::string_view text) {
  ArffHeader header;
  std::unordered_set<std::string> names;
  std::string_view rest = text;
  std::string_view line = take_statement(rest);
  about_line(text, line, [&] {
    ArffTokens tokens(line);
    if (const ArffToken first = tokens.next(); !first.is_keyword("@relation")) {
      refuse("@relation", first);
    }
    header.relation = tokens.next().text;
  });
  while (header.data_line.empty()) {
    line = take_statement(rest);
    about_line(text, line, [&] {
      if (line.empty()) throw DataError("the file ends before @data");
      ArffTokens tokens(line);
      const ArffToken keyword = tokens.next();
      if (keyword.is_keyword("@data") && !names.empty()) {
        if (tokens.more()) refuse("nothing after @data", tokens.next());
        header.data_line = line;
        return;
      }
      if (!keyword.is_keyword("@attribute")) {
        refuse(names.empty() ? "@attribute" : "@attribute or @data", keyword);
      }
      read_attribute(tokens, header);
      check_column_count(header.columns.size());
      if (const std::string& name = header.columns.back().name; !names.insert(name).second) {
        throw DataError(fmt::format("there is already an attribute '{}'", excerpt(name)));
      }
    });
  }
  return header;
}

}  // namespace kentron::io
