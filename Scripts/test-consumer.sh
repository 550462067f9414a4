#!/bin/sh
# Builds and tests an app that takes the SDK by URL and version, as a real one would. Any warning fails it.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

export SDK_REPOSITORY="$folder/pushwire"
mkdir "$SDK_REPOSITORY"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$SDK_REPOSITORY"
cp -R Scripts/Consumer "$folder/consumer"
cd "$SDK_REPOSITORY"
git init --quiet --initial-branch main
git add .
git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m "The SDK"
git -c tag.gpgsign=false tag 1.0.0

status=0
swift test --package-path "$folder/consumer" -debug-info-format none >"$folder/log" 2>&1 || status=$?
cat "$folder/log"
if grep -q 'warning:' "$folder/log"; then
  echo "error: An app that uses the SDK gets the warnings above." >&2
  exit 1
fi
exit "$status"
