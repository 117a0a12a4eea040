// Reads IDX, the format of MNIST and its successors: a type, a rank, big-endian extents, then the array.
#pragma once

#include <zlib.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct FileError : std::runtime_error {
  FileError(const std::string& path, const std::string& error_message) : runtime_error(path + ": " + error_message) {}
};

inline std::vector<std::uint8_t> read_gzip_file(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw FileError(path, "is missing or unreadable");

  std::vector<std::uint8_t> bytes;
  std::array<std::uint8_t, 1 << 16> chunk;
  for (int count; (count = gzread(file.get(), chunk.data(), chunk.size())) > 0;) {
    bytes.insert(bytes.end(), chunk.begin(), chunk.begin() + count);
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_BUF_ERROR) throw FileError(path, "is truncated");
  if (error != Z_OK) throw FileError(path, std::string("is corrupt (") + zError(error) + ")");
  return bytes;
}

/// The bytes of a gzipped file that holds one or more items of the given shape.
inline std::vector<std::uint8_t> read_idx(const std::string& path, const std::vector<std::uint32_t>& item_shape) {
  std::vector<std::uint8_t> bytes = read_gzip_file(path);
  const auto read_uint32 = [&](std::size_t index) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) value = value << 8 | bytes[4 * index + i];
    return value;
  };

  constexpr std::uint32_t unsigned_bytes = 0x800;
  const std::size_t rank = 1 + item_shape.size();
  const std::size_t header_size = 4 * (1 + rank);
  if (bytes.size() < header_size || read_uint32(0) != unsigned_bytes + rank) {
    throw FileError(path, "is not an IDX array of bytes with rank " + std::to_string(rank));
  }

  std::uint64_t size = read_uint32(1);
  for (std::size_t i = 0; i < item_shape.size(); ++i) {
    if (read_uint32(2 + i) != item_shape[i]) {
      throw FileError(
          path, "has an extent of " + std::to_string(read_uint32(2 + i)) + ", not " + std::to_string(item_shape[i]));
    }
    size *= item_shape[i];
  }
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(header_size));
  if (bytes.size() != size) {
    throw FileError(
        path, "holds " + std::to_string(bytes.size()) + " bytes where its header declares " + std::to_string(size));
  }
  if (bytes.empty()) throw FileError(path, "holds no items");
  return bytes;
}
