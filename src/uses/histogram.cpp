#include "uses/histogram.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/integers.hpp"
#include "uses/color_numbering.hpp"
#include "uses/color_space.hpp"

namespace kentron::uses {
namespace {

/// A shorter stripe takes longer to merge than its thread saves.
constexpr std::size_t kLeastStripe = 1 << 18;
constexpr std::size_t kLookAhead = 16;

struct Stripe {
  ColorNumbering numbering;
  std::vector<std::uint32_t> counts;
};

Stripe count_stripe(ImageView image, Share share, std::uint32_t* numbers) {
  Stripe stripe;
  for (std::size_t i = share.first; i < share.end(); ++i) {
    if (i + kLookAhead < share.end()) stripe.numbering.expect(color_at(image, i + kLookAhead));
    numbers[i] = stripe.numbering.number_of(color_at(image, i));
  }
  stripe.counts.resize(stripe.numbering.colors().size());
  for (std::size_t i = share.first; i < share.end(); ++i) ++stripe.counts[numbers[i]];
  return stripe;
}

}  // namespace

Histogram::Histogram(Context& context, const ImageView& image)
    : pixels_(image.pixels()),
      stripe_size_(std::max(kLeastStripe, divide_up(pixels_, context.workers()))),
      numbers_in_stripe_(pixels_),
      places_(divide_up(pixels_, stripe_size_)) {
  std::vector<Stripe> stripes(places_.size());
  context.for_each_share(pixels_, stripe_size_, [&](const Share& share) {
    stripes[share.first / stripe_size_] = count_stripe(image, share, numbers_in_stripe_.data());
  });

  // Merged in order, any number of stripes gives the same list.
  ColorNumbering& all = stripes[0].numbering;
  places_[0].resize(all.colors().size());
  std::iota(places_[0].begin(), places_[0].end(), 0);
  for (std::size_t s = 1; s < stripes.size(); ++s) {
    const std::vector<Color>& own = stripes[s].numbering.colors();
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (i + kLookAhead < own.size()) all.expect(own[i + kLookAhead]);
      places_[s].push_back(all.number_of(own[i]));
    }
  }
  colors = all.colors();
  counts = large_vector<double>(colors.size());
  for (std::size_t s = 0; s < stripes.size(); ++s) {
    for (std::size_t i = 0; i < places_[s].size(); ++i)
      counts[places_[s][i]] += stripes[s].counts[i];
  }
}

std::vector<std::uint8_t> Histogram::spread(Context& context,
                                            std::span<const std::uint8_t> by_color) const {
  std::vector<std::uint8_t> by_pixel = large_vector<std::uint8_t>(pixels_);
  context.for_each_share(pixels_, stripe_size_, [&](const Share& share) {
    const std::vector<std::uint32_t>& places = places_[share.first / stripe_size_];
    std::vector<std::uint8_t> by_number(places.size());
    std::ranges::transform(places, by_number.begin(), [&](auto place) { return by_color[place]; });
    std::transform(&numbers_in_stripe_[share.first], &numbers_in_stripe_[share.end()],
                   &by_pixel[share.first], [table = by_number.data()](auto n) { return table[n]; });
  });
  return by_pixel;
}

}  // namespace kentron::uses
