#pragma once

#include "io/bytes.hpp"

namespace rosenblatt {

/// Unpacks gzip, bzip2 or xz, told by the first bytes, and passes anything else through.
/// Checksums are verified, and streams that were joined end to end are all read.
Bytes decompress(Bytes bytes, unsigned threads);

}  // namespace rosenblatt
