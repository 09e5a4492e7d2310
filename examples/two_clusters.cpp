#include <iostream>
#include <kentron/kentron.hpp>
#include <vector>

int main() {
  const std::vector<double> points{0, 0, 0, 1, 1, 0, 9, 9, 9, 10};  // five rows of x and y
  const kentron::Fit fit = kentron::fit({points.data(), 5, 2}, {.k = 2});
  for (const int label : fit.labels) std::cout << label << ' ';
  std::cout << "error " << fit.error << '\n';
}
