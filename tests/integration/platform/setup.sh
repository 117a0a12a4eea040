# shellcheck shell=bash
# Sourced by each check here: it then runs from the repository's root, with a scratch directory in $work.
set -euo pipefail
cd "$(dirname "$0")/../../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# shellcheck disable=SC2034  # for the checks
strict=(-std=c++20 -I include -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wold-style-cast -Werror)

fail() {
  echo "$*" >&2
  exit 1
}
