#include "compress.hpp"

#include "kentron/errors.hpp"

namespace kentron::cli {

void execute(const CompressRequest& /*request*/) { throw Error("this build has no image formats"); }

}  // namespace kentron::cli
