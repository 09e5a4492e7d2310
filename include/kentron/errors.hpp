#pragma once

#include <stdexcept>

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

/// The GPU that was asked for cannot do the work.
struct DeviceError : Error {
  using Error::Error;
};

}  // namespace kentron
