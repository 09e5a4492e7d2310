#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "kentron/kentron.hpp"

namespace kentron::cli {
namespace {

constexpr const char* kDataHelp =
    "CSV, ARFF, .npy or .fvecs, or one of them in .gz; - is standard input";

constexpr const char* kFitExamples = R"(Examples:
  kentron fit customers.csv -k 4
  kentron fit customers.csv -k 4 --ignore region --out labelled.csv --model model.json
  kentron fit vectors.npy -k 1000 --metric cosine --centers centers.npy --out labels.npy)";

constexpr const char* kPredictExamples = R"(Examples:
  kentron predict model.json new.csv --out labelled.csv
  kentron predict model.json new.csv --distance | head)";

using Setter = std::function<void(const std::string&)>;

CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& kind,
                      const std::string& help, const Setter& set) {
  return app.add_option_function<std::string>(name, set, help)->type_name(kind);
}

/// Stricter than CLI11, which reads 010 as octal, wraps -1 around and clamps what overflows.
template <class Number>
Number parse_number(const std::string& option, const std::string& text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc() && end == text.data() + text.size()) return number;
  const char* kind = std::is_floating_point_v<Number> ? "a number"
                     : std::is_signed_v<Number>       ? "a whole number"
                                                      : "a whole number from 0 up";
  const bool too_large = failure == std::errc::result_out_of_range;
  throw OptionError(too_large ? fmt::format("{} is out of range: {}", option, text)
                              : fmt::format("{} must be {}, not '{}'", option, kind, text));
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, Number& number,
                        const std::string& help) {
  return add_text(app, name, "N", fmt::format("{} (default: {})", help, number),
                  [&number, name](auto& text) { number = parse_number<Number>(name, text); });
}

void add_path(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
  const bool is_positional = !name.starts_with('-');
  add_text(app, name, is_positional ? "" : "FILE", help, [&path, name](auto& text) {
    if (text.empty()) throw OptionError(name + " needs a file name");
    path = text;
  })->required(is_positional);
}

void add_names(CLI::App& app, const std::string& name, std::vector<std::string>& names,
               const std::string& help) {
  // Split as CSV is, so that a name with a comma can be quoted.
  const auto add = [&names, name](const std::string& list) {
    io::Record record;
    if (!io::RecordReader(list, ',').next(record)) throw OptionError(name + " needs a column name");
    for (const io::Cell& cell : record.cells) names.push_back(cell.value());
  };
  app.add_option(name, help)->type_name("A,B")->take_all()->each(add);
}

char parse_delimiter(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return io::kAlignedBlanks;
  if (text.size() == 1 && text.find_first_of("\"\r\n") != 0) return text[0];
  throw OptionError(fmt::format("--delimiter must be one character, tab or space, not '{}'", text));
}

void add_run_options(CLI::App& app, RunOptions& run) {
  app.option_defaults()->group("Running (never changes a result)");
  add_number(app, "--threads", run.threads, "0 means OMP_NUM_THREADS, or else all cores");
  add_text(app, "--device", "cpu|cuda", "Where the work is done (default: cpu)",
           [&run](auto& text) { run.device = parse_device(text); });
}

void add_csv_options(CLI::App& app, io::CsvOptions& csv) {
  app.option_defaults()->group("Reading CSV (needed only when kentron asks)");
  add_text(app, "--delimiter", "CHARACTER", "Such as ';', or tab or space",
           [&csv](auto& text) { csv.delimiter = parse_delimiter(text); });
  add_text(app, "--decimal", ".|,", "The decimal mark", [&csv](auto& text) {
    if (text != "." && text != ",") throw OptionError("--decimal must be . or ,");
    csv.decimal = text[0];
  });
  auto* header = app.add_flag_callback(
      "--header", [&csv] { csv.header = true; }, "The first row holds column names");
  app.add_flag_callback(
         "--no-header", [&csv] { csv.header = false; }, "The first row is data")
      ->excludes(header);
  add_text(app, "--skip", "N", "The number of lines above the table",
           [&csv](auto& text) { csv.skip = parse_number<std::size_t>("--skip", text); });
  add_text(app, "--encoding", "NAME", "Such as windows-1252 or utf-16 (default: utf-8)",
           [&csv](auto& text) { csv.encoding = text; });
}

void add_column_options(CLI::App& app, TableOptions& options) {
  app.option_defaults()->group(
      "Columns (identifiers, dates and constants are left out unless named)");
  add_names(app, "--columns", options.columns, "Cluster on these columns only");
  add_names(app, "--ignore", options.ignore, "Leave these columns out");
  add_names(app, "--categorical", options.categorical, "Cluster these columns as categories");
  add_text(app, "--weights", "COLUMN", "The column that holds each row's weight",
           [&options](auto& text) { options.weights = text; });
  add_text(app, "--scale", "standard|range|none",
           "Default: standard for tables unless cosine, or none",
           [&options](auto& text) { options.scaling = parse_scaling(text); });
  add_text(app, "--categories", "shares|mode", "What a center holds of them (default: shares)",
           [&options](auto& text) { options.categories = parse_categories(text); });

  app.option_defaults()->group("Missing values");
  add_text(app, "--missing", "fill|keep", "Fill with the mean or mode (the default), or keep",
           [&options](auto& text) { options.missing = parse_missing(text); });
  app.add_option("--na", "A value that means missing, such as -999; may be repeated")
      ->type_name("VALUE")
      ->take_all()
      ->each([&options](const std::string& text) { options.na.given.push_back(text); });
  app.add_flag_callback(
      "--no-usual-na", [&options] { options.na.usual = false; }, "NA, ? and the like are values");
}

CLI::App* add_fit(CLI::App& parent, FitRequest& request) {
  CLI::App& app = *parent.add_subcommand("fit", "Find k clusters in a file");
  FitOptions& options = request.options.fit;
  app.footer(kFitExamples);
  add_path(app, "DATA", request.data, kDataHelp);
  add_number(app, "-k", options.k, "The number of clusters")->each([&request](const std::string&) {
    request.k_given = true;
  });

  app.option_defaults()->group("Results (- is standard output)");
  add_path(app, "--out", request.out, "The rows plus a cluster column; .npy: labels alone");
  add_path(app, "--centers", request.centers, "The centers, as .csv or .npy");
  add_path(app, "--model", request.model, "The model, for kentron predict");
  app.add_flag("--json", request.json, "Print the summary as JSON");

  add_column_options(app, request.options);

  app.option_defaults()->group("Search");
  add_text(app, "--metric", "euclidean|manhattan|cosine",
           fmt::format("Default: {}", name_of(options.metric)),
           [&options](auto& text) { options.metric = parse_metric(text); });
  add_text(app, "--effort", "auto|plain|best", "How hard to search beyond one run (default: auto)",
           [&options](auto& text) { options.effort = parse_effort(text); });
  add_text(app, "--init", "k-means++|random|farthest|FILE",
           "How to start; FILE holds centers in the data's units",
           [&request, &options](const std::string& text) {
             if (text == "-" || text.find_first_of("./") != std::string::npos) {
               request.start = text;
             } else {
               options.init = parse_init(text);
             }
           });
  add_number(app, "--restarts", options.restarts, "Keep the best of this many runs");
  add_number(app, "--max-iter", options.max_iter, "The most iterations in a run");
  add_number(app, "--tol", options.tol, "Stop when the centers move this little");
  add_number(app, "--seed", options.seed, "The same seed gives the same result");
  add_run_options(app, request.run);
  add_csv_options(app, request.csv);
  return &app;
}

CLI::App* add_predict(CLI::App& parent, PredictRequest& request) {
  CLI::App& app = *parent.add_subcommand("predict", "Label a file's rows with a saved model");
  app.footer(kPredictExamples);
  add_path(app, "MODEL", request.model, "A file from kentron fit --model");
  add_path(app, "DATA", request.data, kDataHelp);
  add_path(app, "--out", request.out, "As in kentron fit (default: standard output)");
  app.add_flag("--distance", request.distance, "Add each row's distance to its center");
  add_run_options(app, request.run);
  add_csv_options(app, request.csv);
  return &app;
}

CLI::App* add_compress(CLI::App& parent, CompressRequest& request) {
  CLI::App& app = *parent.add_subcommand("compress", "Write an image as a PNG of k colors");
  app.footer("Example:\n  kentron compress photo.jpg -k 16 --out small.png");
  add_path(app, "IMAGE", request.image, "PNG or JPEG; - is standard input");
  add_number(app, "-k", request.colors, "The number of colors, up to 256");
  add_path(app, "--out", request.out, "The PNG to write; - is standard output");
  app.get_option("--out")->required();
  app.add_flag("--dither", request.dither, "Spread the error, which hides bands but adds bytes");
  app.add_flag("--json", request.json, "Print the sizes and the PSNR as JSON");
  add_text(app, "--effort", "auto|plain|best", "How hard to search for colors (default: auto)",
           [&request](auto& text) { request.effort = parse_effort(text); });
  add_number(app, "--seed", request.seed, "The same seed gives the same result");
  add_run_options(app, request.run);
  return &app;
}

}  // namespace

Request parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Exact, fast k-means clustering.", "kentron");
  app.get_formatter()->column_width(32);
  app.set_version_flag("--version", fmt::format("kentron {}", version()));
  app.require_subcommand(0, 1);
  app.footer(fmt::format("{}\n  kentron predict model.json new.csv\n\n{}", kFitExamples,
                         "kentron fit --help and kentron predict --help list the options."));
  // Only listed here: its arguments are Weka's, and never come this way.
  app.add_subcommand("weka", "Take the flags of Weka's SimpleKMeans, and print its report");
  FitRequest fit_request;
  PredictRequest predict_request;
  CompressRequest compress_request;
  const CLI::App* fit_command = add_fit(app, fit_request);
  const CLI::App* predict_command = add_predict(app, predict_request);
  const CLI::App* compress_command = add_compress(app, compress_request);
  std::string problem = "name a command, fit, predict or weka";
  try {
    app.parse(argc, argv);
    if (fit_command->parsed()) return fit_request;
    if (predict_command->parsed()) return predict_request;
    if (compress_command->parsed()) return compress_request;
  } catch (const CLI::CallForVersion& answer) {
    return TextRequest{fmt::format("{}\n", answer.what())};
  } catch (const CLI::CallForHelp&) {
    return TextRequest{app.help()};
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }
  const auto chosen = app.get_subcommands();
  throw OptionError(fmt::format("{}; see kentron {}--help", problem,
                                chosen.empty() ? "" : chosen[0]->get_name() + " "));
}

}  // namespace kentron::cli
