#include "arguments.hpp"

#include <fmt/format.h>

#include <numeric>

#include "kentron/kentron.hpp"
#include "option_kinds.hpp"
#include "size.hpp"

namespace kentron::cli {
namespace {

constexpr const char* kDataHelp =
    "CSV, Parquet, .xlsx, ARFF, .npy or .fvecs, also in .gz; several parts, a folder, or - for "
    "standard input";

constexpr const char* kModelHelp = "A file from --model; - is standard input";

constexpr const char* kFitExamples = R"(Examples:
  kentron fit customers.csv -k 4
  kentron fit customers.csv -k auto --describe member --report report.html
  kentron fit customers.csv -k 4 --ignore region --out labelled.csv --model model.json
  kentron fit vectors.npy -k 1000 --metric cosine --centers centers.npy --out labels.npy)";

constexpr const char* kPredictExamples = R"(Examples:
  kentron predict model.json new.csv --out labelled.csv
  kentron predict model.json new.csv --distance | head)";

constexpr const char* kClassifyExamples = R"(Examples:
  kentron classify train.csv --target plan -k 5 --test test.csv --model model.json
  kentron predict model.json new.csv)";

/// A number, a range such as 2..12, or auto.
void set_k(FitOptions& options, const std::string& text) {
  constexpr std::int64_t kLongestRange = 1000;
  const std::size_t dots = text.find("..");
  if (text == "auto") {
    options.k_range = KRange::automatic();
  } else if (dots == std::string::npos) {
    options.k = parse_number<std::int64_t>("-k", text);
  } else {
    const auto first = parse_number<std::int64_t>("the start of -k's range", text.substr(0, dots));
    const auto last = parse_number<std::int64_t>("the end of -k's range", text.substr(dots + 2));
    if (first < 1 || last < first || last - first >= kLongestRange) {
      throw OptionError(fmt::format(
          "-k {} is not a range to try: it must rise from 1 or more, over at most {} values", text,
          kLongestRange));
    }
    options.k_range = KRange{std::vector<std::int64_t>(last - first + 1)};
    std::iota(options.k_range->values.begin(), options.k_range->values.end(), first);
  }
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

void add_memory_option(CLI::App& app, RunOptions& run) {
  add_text(app, "--memory", "SIZE", "Such as 512M or 2G (default: what is available)",
           [&run](auto& text) { run.memory = parse_size("--memory", text); });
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
  add_text(app, "--sheet", "NAME", "A workbook's sheet (default: the fullest)",
           [&csv](auto& text) { csv.sheet = text; });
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

void add_search_options(CLI::App& app, FitOptions& options) {
  app.option_defaults()->group("Search");
  add_text(app, "--metric", "euclidean|manhattan|cosine",
           fmt::format("Default: {}", name_of(options.metric)),
           [&options](auto& text) { options.metric = parse_metric(text); });
  add_text(app, "--effort", "auto|plain|best", "How hard to search beyond one run (default: auto)",
           [&options](auto& text) { options.effort = parse_effort(text); });
  add_number(app, "--restarts", options.restarts, "Keep the best of this many runs");
  add_number(app, "--max-iter", options.max_iter, "The most iterations in a run");
  add_number(app, "--tol", options.tol, "Stop when the centers move this little");
  add_number(app, "--seed", options.seed, "The same seed gives the same result");
}

CLI::App* add_fit(CLI::App& parent, FitRequest& request) {
  CLI::App& app = *parent.add_subcommand("fit", "Find k clusters in a file");
  FitOptions& options = request.options.fit;
  app.footer(kFitExamples);
  add_paths(app, "DATA", request.data, kDataHelp);
  add_text(
      app, "-k", "N|A..B|auto",
      fmt::format("The number of clusters, or a range to choose from (default: {})", options.k),
      [&request, &options](auto& text) {
        set_k(options, text);
        request.k_given = true;
      });

  app.option_defaults()->group("Results (- is standard output)");
  add_path(app, "--out", request.out, "The rows plus a cluster column; .npy: labels alone");
  add_path(app, "--centers", request.centers, "The centers, as .csv or .npy");
  add_path(app, "--model", request.model, "The model, for kentron predict and describe");
  add_path(app, "--report", request.report, "One HTML page that explains the clusters");
  app.add_flag("--json", request.json, "Print the summary as JSON");
  add_names(app, "--describe", request.options.describe,
            "Average these in each cluster, without clustering on them");
  add_text(app, "--truth", "COLUMN", "Score the clusters against these known classes",
           [&request](auto& text) { request.options.truth = text; });

  add_column_options(app, request.options);
  add_search_options(app, options);
  add_text(app, "--init", "k-means++|random|farthest|FILE",
           "How to start; FILE holds centers in the data's units",
           [&request, &options](const std::string& text) {
             if (text == "-" || text.find_first_of("./") != std::string::npos) {
               request.start = text;
             } else {
               options.init = parse_init(text);
             }
           });
  add_run_options(app, request.run);
  add_memory_option(app, request.run);
  add_path(app, "--checkpoint", request.checkpoint,
           "Keep progress here, and resume from it; removed when done");
  add_csv_options(app, request.csv);
  return &app;
}

CLI::App* add_describe(CLI::App& parent, DescribeRequest& request) {
  CLI::App& app = *parent.add_subcommand("describe", "Say what sets a model's clusters apart");
  app.footer("Example:\n  kentron describe model.json --report report.html");
  add_path(app, "MODEL", request.model, kModelHelp);
  add_path(app, "--report", request.report, "One HTML page; - is standard output");
  app.add_flag("--json", request.json, "Print the summary as JSON");
  return &app;
}

CLI::App* add_classify(CLI::App& parent, ClassifyRequest& request) {
  CLI::App& app = *parent.add_subcommand("classify", "Find a few centers to stand for each class");
  app.footer(kClassifyExamples);
  add_paths(app, "DATA", request.data, kDataHelp);
  add_text(app, "--target", "COLUMN", "The column of classes", [&request](auto& text) {
    request.target = text;
  })->required();
  add_number(app, "-k", request.options.fit.k, "The number of prototypes for each class");
  add_path(app, "--test", request.test, "Other rows with classes, to measure the accuracy on");
  add_path(app, "--model", request.model, "The model, for kentron predict and describe");
  app.add_flag("--json", request.json, "Print the summary as JSON");
  add_column_options(app, request.options);
  add_search_options(app, request.options.fit);
  add_run_options(app, request.run);
  add_memory_option(app, request.run);
  add_csv_options(app, request.csv);
  return &app;
}

CLI::App* add_predict(CLI::App& parent, PredictRequest& request) {
  CLI::App& app = *parent.add_subcommand("predict", "Label a file's rows with a saved model");
  app.footer(kPredictExamples);
  add_path(app, "MODEL", request.model, kModelHelp);
  add_paths(app, "DATA", request.data, kDataHelp);
  add_path(app, "--out", request.out, "As in kentron fit (default: standard output)");
  app.add_flag("--distance", request.distance, "Add each row's distance to its center");
  add_run_options(app, request.run);
  add_memory_option(app, request.run);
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
                         "kentron COMMAND --help lists a command's options."));
  FitRequest fit_request;
  PredictRequest predict_request;
  DescribeRequest describe_request;
  ClassifyRequest classify_request;
  CompressRequest compress_request;
  const CLI::App* fit_command = add_fit(app, fit_request);
  const CLI::App* predict_command = add_predict(app, predict_request);
  const CLI::App* describe_command = add_describe(app, describe_request);
  const CLI::App* classify_command = add_classify(app, classify_request);
  const CLI::App* compress_command = add_compress(app, compress_request);
  // Only listed here: its arguments are Weka's, and never come this way.
  app.add_subcommand("weka", "Take the flags of Weka's SimpleKMeans, and print its report");
  std::string problem = "name a command, such as fit";
  try {
    app.parse(argc, argv);
    if (fit_command->parsed()) return fit_request;
    if (predict_command->parsed()) return predict_request;
    if (describe_command->parsed()) return describe_request;
    if (classify_command->parsed()) return classify_request;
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
