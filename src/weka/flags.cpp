#include "weka/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>
#include <sstream>
#include <vector>

#include "io/csv_number.hpp"
#include "kentron/errors.hpp"

namespace kentron::weka {
namespace {

using IntLimits = std::numeric_limits<std::int32_t>;

/// A command line from which flags are taken by name. CLI11 cannot spell flags such as -init.
class Words {
 public:
  explicit Words(std::vector<std::string> words) : words_(std::move(words)) {}

  [[nodiscard]] bool has(std::string_view flag) const {
    return std::ranges::find(words_, flag) != words_.end();
  }

  bool take_switch(std::string_view flag) { return std::erase(words_, flag) > 0; }

  std::optional<std::string> take_text(std::string_view flag) {
    const auto place = std::ranges::find(words_, flag);
    if (place == words_.end()) return std::nullopt;
    if (place + 1 == words_.end()) throw OptionError(fmt::format("{} needs a value", flag));
    std::string value = place[1];
    words_.erase(place, place + 2);
    if (has(flag)) throw OptionError(fmt::format("{} is given twice", flag));
    return value;
  }

  int take_integer(std::string_view flag, int usual, int least, int most = IntLimits::max()) {
    const std::optional<std::string> text = take_text(flag);
    if (!text) return usual;
    int value = 0;
    const char* end = text->data() + text->size();
    const auto result =
        std::from_chars(text->data() + (text->starts_with('+') ? 1 : 0), end, value);
    if (result.ec == std::errc() && result.ptr == end && value >= least && value <= most) {
      return value;
    }
    throw OptionError(
        fmt::format("{} takes a whole number from {} to {}, not '{}'", flag, least, most, *text));
  }

  double take_number(std::string_view flag, double usual) {
    const std::optional<std::string> text = take_text(flag);
    double value = usual;
    if (text && !io::parse_number(*text, '.', value)) {
      throw OptionError(fmt::format("{} takes a number, not '{}'", flag, *text));
    }
    return value;
  }

  /// Refuses any word that is left.
  void finish(std::string_view reason) const {
    if (!words_.empty()) throw OptionError(fmt::format("'{}' {}", words_.front(), reason));
  }

 private:
  std::vector<std::string> words_;
};

DistanceFlags parse_distance(const std::string& text) {
  std::istringstream stream(text);
  std::string name;
  stream >> name;
  DistanceFlags distance;
  if (name == "weka.core.ManhattanDistance") {
    distance.metric = Metric::manhattan;
  } else if (name != "weka.core.EuclideanDistance") {
    throw OptionError(fmt::format(
        "-A takes weka.core.EuclideanDistance or weka.core.ManhattanDistance, not '{}'", name));
  }
  Words words({std::istream_iterator<std::string>(stream), {}});
  if (const auto list = words.take_text("-R")) distance.columns = {"-R", *list};
  distance.unscaled = words.take_switch("-D");
  distance.inverted = words.take_switch("-V");
  words.finish("is not a flag of the distance, which takes -D, -R and -V");
  return distance;
}

void take_files(Words& words, Flags& flags) {
  if (const auto column = words.take_text("-c")) {
    if (column->empty() || column->find_first_of("-, ") != std::string::npos) {
      throw OptionError(fmt::format("-c takes one column, not '{}'", *column));
    }
    flags.class_column = {"-c", *column};
    for (const char* flag : {"-T", "-x", "-l", "-d"}) {
      if (words.has(flag)) throw OptionError(fmt::format("-c cannot be used with {}", flag));
    }
  }
  flags.training_file = words.take_text("-t").value_or("");
  flags.test_file = words.take_text("-T").value_or("");
  flags.save_to = words.take_text("-d").value_or("");
  flags.load_from = words.take_text("-l").value_or("");
  if (const auto list = words.take_text("-p"); list && !flags.class_column) {
    flags.listed_columns = {"-p", *list == "0" ? "" : *list};
  }
  // Cross-validation is for clusterers that give densities.
  words.take_integer("-x", 0, IntLimits::min());
  words.take_integer("-s", 0, IntLimits::min());
}

void take_clustering(Words& words, Flags& flags) {
  flags.steers_start = words.has("-S") || words.has("-M") || words.has("-A");
  flags.k = words.take_integer("-N", flags.k, 1);
  flags.max_iter = words.take_integer("-I", flags.max_iter, 1);
  flags.seed = words.take_integer("-S", flags.seed, IntLimits::min());
  flags.start = static_cast<Start>(words.take_integer("-init", 0, 0, 3));
  flags.threads = words.take_integer("-num-slots", flags.threads, 0);
  if (const auto distance = words.take_text("-A")) flags.distance = parse_distance(*distance);

  CanopyFlags& canopy = flags.canopy;
  canopy.most_candidates = words.take_integer("-max-candidates", canopy.most_candidates, 0);
  canopy.pruning_period = words.take_integer("-periodic-pruning", canopy.pruning_period, 1);
  canopy.least_rows = words.take_number("-min-density", canopy.least_rows);
  canopy.radius = words.take_number("-t2", canopy.radius);

  flags.keep_missing = words.take_switch("-M");
  flags.show_deviations = words.take_switch("-V");
  flags.omit_error = words.take_switch("-fast");
  flags.allow_dates = words.take_switch("-do-not-check-capabilities");

  // Exact sums are the same in any order of rows (-O), and no label is approximated (-C, -t1).
  words.take_number("-t1", 0);
  for (const char* flag : {"-O", "-C", "-output-debug-info"}) words.take_switch(flag);
}

}  // namespace

std::optional<Flags> parse_flags(std::span<const std::string> all_words) {
  Words words({all_words.begin(), all_words.end()});
  if (words.has("-h") || words.has("-help") || words.has("--help")) return std::nullopt;
  Flags flags;
  take_files(words, flags);
  if (flags.load_from.empty()) {
    take_clustering(words, flags);
    words.finish("is not a flag of SimpleKMeans; `kentron weka -h` lists them");
    if (flags.training_file.empty()) {
      throw OptionError("name the data with -t FILE, or a model with -l FILE; -h tells more");
    }
  } else {
    words.finish("cannot be used with -l, whose model is already trained");
    if (flags.training_file.empty() ? flags.test_file.empty() : !flags.listed_columns) {
      throw OptionError("-l needs rows to label from -T FILE; it takes -t FILE only with -p");
    }
  }
  return flags;
}

std::string help_text() {
  constexpr std::string_view kHelp =
      R"(Runs k-means with the flags, the starts and the report of Weka's SimpleKMeans.
Usage: kentron weka -t FILE [FLAGS]
       kentron weka -l MODEL -T FILE [-p LIST]

Files (ARFF or CSV) and output:
  -t FILE        the rows to cluster
  -T FILE        further rows to label
  -c COLUMN      keep this class column (first, last or a number) out, and score against it
  -p LIST        print each row's cluster and these columns, and no report; 0 lists none
  -d MODEL       save the model, for -l or `kentron predict`
  -l MODEL       use a saved model
  -V             report deviations and category counts
  -fast          leave the error out of the report

Clustering:
  -N K           the number of clusters ({})
  -I COUNT       the most iterations ({})
  -S SEED        the seed ({})
  -init 0..3     start from 0 random rows, 1 k-means++, 2 canopies, 3 farthest rows (0)
  -A "CLASS [-D] [-R LIST] [-V]"
                 weka.core.EuclideanDistance (the default) or weka.core.ManhattanDistance
                 -D no scaling, -R only these columns (as in 1,3-5,last), -V all but those
  -M             keep missing values, in place of filling in the mean or mode
  -num-slots N   the most threads (all cores)
  -do-not-check-capabilities
                 allow date columns, which add nothing to a distance

Canopies, for -init 2:
  -t2 RADIUS           a canopy's reach; if negative, it is taken from the data ({})
  -max-candidates N    the most canopies at a time ({})
  -periodic-pruning N  the rows between prunings ({})
  -min-density N       the rows that a canopy needs to outlast a pruning ({})

Accepted, with no effect: -O, -C, -t1 X, -x FOLDS, -s SEED, -output-debug-info
)";
  const Flags usual;
  const CanopyFlags& canopy = usual.canopy;
  return fmt::format(kHelp, usual.k, usual.max_iter, usual.seed, canopy.radius,
                     canopy.most_candidates, canopy.pruning_period, canopy.least_rows);
}

}  // namespace kentron::weka
