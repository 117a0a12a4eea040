#!/usr/bin/env bash
# Gives the Fashion-MNIST example a tiny data set with one fault at a time. Each must fail with a message that names it.
#   bad_input.sh FASHION_MNIST
set -euo pipefail

example=$1
data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT
test_images=$data/t10k-images-idx3-ubyte.gz
test_labels=$data/t10k-labels-idx1-ubyte.gz

# make_images COUNT SIDE BYTES, with COUNT and SIDE as printf escapes
make_images() { { printf '\0\0\10\3%b\0\0\0%b\0\0\0%b' "$1" "$2" "$2" && head -c "$3" /dev/zero; } | gzip; }
# make_labels COUNT LABELS
make_labels() { printf '\0\0\10\1\0\0\0%b%b' "$1" "$2" | gzip; }

write_valid_files() {
  for part in train t10k; do
    make_images '\0\0\0\2' '\x1c' 1568 >"$data/$part-images-idx3-ubyte.gz"
    make_labels '\2' '\3\3' >"$data/$part-labels-idx1-ubyte.gz"
  done
}

# expect STATUS TEXT [ACTIVATION]
expect() {
  local output status=0
  output=$("$example" "${3:-relu}" "$data" 2>&1) || status=$?
  if [[ $status != "$1" || $output != *"$2"* ]]; then
    printf 'Expected status %s and "%s", but got status %s and:\n%s\n' "$1" "$2" "$status" "$output"
    exit 1
  fi
  write_valid_files
}

write_valid_files
expect 0 "2 images to learn from, 2 to test on"
expect 0 "Test accuracy" LeakyReLU:0.1
expect 1 'name is "no_such_function"' no_such_function
expect 1 "alpha is missing, and leaky_relu has no default" leaky_relu
expect 1 "leaky_relu:0,1 is not NAME:NUMBER" leaky_relu:0,1

rm "$test_images"
expect 1 "$test_images: is missing"

: >"$test_images"
expect 1 "$test_images: is not an IDX array"

echo "<html>Not found</html>" >"$test_images"
expect 1 "$test_images: is not an IDX array"

cp "$test_labels" "$test_images"
expect 1 "$test_images: is not an IDX array of bytes with rank 3"

head -c 25 "$data/train-images-idx3-ubyte.gz" >"$test_images"
expect 1 "$test_images: is truncated"

# The checksum starts eight bytes from the end.
printf 'oops' | dd of="$test_images" bs=1 seek=$(($(wc -c <"$test_images") - 8)) conv=notrunc 2>/dev/null
expect 1 "$test_images: is corrupt"

make_images '\0\0\0\2' '\x20' 2048 >"$test_images"
expect 1 "$test_images: has an extent of 32, not 28"

make_images '\xff\xff\xff\xff' '\x1c' 1568 >"$test_images"
expect 1 "$test_images: holds 1568 bytes where its header declares 3367254359280"

make_images '\0\0\0\0' '\x1c' 0 >"$test_images"
expect 1 "$test_images: holds no items"

make_labels '\3' '\3\3\3' >"$test_labels"
expect 1 "$test_labels: has 3 labels for 2 images"

make_labels '\2' '\3\x0a' >"$test_labels"
expect 1 "$test_labels: has the label 10"
