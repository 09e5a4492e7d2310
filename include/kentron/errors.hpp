#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace kentron {

/// The base of all that kentron throws. The message is written for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option is wrong whatever the data.
struct OptionError : Error {
  using Error::Error;
};

/// The data cannot be clustered, or not with these options.
struct DataError : Error {
  using Error::Error;
};

/// One row cannot be clustered. A caller who knows where rows came from can say so in its place.
struct RowError : DataError {
  RowError(std::size_t index, std::string what_is_wrong)
      : DataError("the row at index " + std::to_string(index) + " " + what_is_wrong),
        row(index),
        fault(std::move(what_is_wrong)) {}

  std::size_t row;
  std::string fault;
};

/// A file that the work needs, such as a temporary one, cannot be read or written.
struct StorageError : Error {
  using Error::Error;
};

/// The GPU that was asked for cannot do the work.
struct DeviceError : Error {
  using Error::Error;
};

}  // namespace kentron
