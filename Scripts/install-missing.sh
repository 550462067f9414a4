#!/bin/sh
# Usage: install-missing.sh GROUP. Installs what one group of make targets needs, and does nothing if it is there.
set -eu
cd "$(dirname "$0")/.."

biome_version=2.4.10
typescript_version=5.9.3
dart_version=3.12.1
apt_packages=""
brew_packages=""

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# want APT_PACKAGE BREW_PACKAGE CHECK...: notes the package if the check fails.
want() {
  apt_name=$1 brew_name=$2
  shift 2
  "$@" >/dev/null 2>&1 && return
  apt_packages="$apt_packages $apt_name"
  brew_packages="$brew_packages $brew_name"
}

want_library() { want "$1" "$2" pkg-config --exists "$3"; }

# For the packages that some systems with apt lack.
advice_for() {
  case $1 in
  firefox-esr)
    echo "The browser tests need Firefox, and not as a snap, which cannot read their profiles in /tmp. Add Mozilla's \
APT repository (https://support.mozilla.org/kb/install-firefox-linux) and run this again, or unpack Mozilla's tarball \
and put its folder first on the PATH."
    ;;
  python3.11-venv) echo "The tests need Python 3.11 or 3.12. Put one on the PATH, as python3.11 or python3.12." ;;
  esac
}

check_apt_offers_wanted() {
  for package in $apt_packages; do
    advice=$(advice_for "$package")
    [ -n "$advice" ] || continue
    LC_ALL=C apt-cache policy "$package" | grep -q "Candidate: [0-9]" || fail "apt has no $package here. $advice"
  done
}

install_wanted() {
  [ -n "$apt_packages" ] || return 0
  # shellcheck disable=SC2086 # The lists are meant to split into words.
  if has apt-get; then
    as_root=""
    if [ "$(id -u)" != 0 ]; then
      has sudo || fail "As root, run: apt-get install$apt_packages"
      as_root=sudo
    fi
    echo "Installing$apt_packages"
    $as_root apt-get update -qq
    check_apt_offers_wanted
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $apt_packages
  elif has brew; then
    brew install $brew_packages
  else
    fail "Neither apt nor Homebrew is here. Install your system's equivalents of:$apt_packages"
  fi
  apt_packages="" brew_packages=""
}

check_swift() {
  advice="Install it from https://www.swift.org/install and run this again."
  has swift || fail "Pushwire needs Swift 6, and there is no swift on the PATH. $advice"
  major=$(swift --version 2>&1 | sed -n 's/.*Swift version \([0-9][0-9]*\).*/\1/p' | head -n 1)
  [ "${major:-0}" -ge 6 ] || fail "Pushwire needs Swift 6, and the swift on the PATH is older or does not run. $advice"
}

# Ubuntu 22.04's python3 is 3.10, and its apt has 3.11 beside it.
choose_python() {
  if ! has python3 || python3 -c "import sys; sys.exit(sys.version_info < (3, 11))"; then
    echo python3
  elif has python3.12; then
    echo python3.12
  else
    echo python3.11
  fi
}

install_python_packages() {
  cmp -s EndToEnd/helpers/requirements.txt .tools/venv/requirements.txt && return
  python=$(choose_python)
  want "$python-venv" "$(echo "$python" | sed 's/3\./@3./')" "$python" -c "import ensurepip"
  install_wanted
  [ -x .tools/venv/bin/pip ] || "$python" -m venv .tools/venv
  # The pip that comes with Python 3.11 takes over twice as long.
  .tools/venv/bin/pip install --quiet --disable-pip-version-check 'pip>=26'
  .tools/venv/bin/pip install --quiet --disable-pip-version-check -r EndToEnd/helpers/requirements.txt
  cp EndToEnd/helpers/requirements.txt .tools/venv/requirements.txt
}

install_javascript_tools() {
  [ -x .tools/js/bin/biome ] && [ -x .tools/js/bin/tsc ] && return
  if has micromamba; then
    micromamba create -y -q -p "$PWD/.tools/js" -c conda-forge "biome=$biome_version" "typescript=$typescript_version"
  else
    want npm node has npm
    install_wanted
    npm install --global --prefix .tools/js "@biomejs/biome@$biome_version" "typescript@$typescript_version"
  fi
}

install_dart() {
  [ -x .tools/dart/bin/dart ] && [ -f .tools/dart/version ] && return
  has micromamba || fail "Dart is installed with micromamba, which is not on the PATH."
  micromamba create -y -q -p "$PWD/.tools/dart" -c conda-forge "dart-sdk=$dart_version"
  # conda-forge leaves out this file, and `dart analyze` crashes without it.
  echo "$dart_version" >.tools/dart/version
}

install_android_tools() {
  has apt-get || fail "The Android toolchain is made from Debian's packages. Run this on Debian, or in a container \
such as swift:6.3-bookworm, with micromamba, mamba or conda installed."
  want aapt "" has aapt2
  want advancecomp "" has advzip
  want checkstyle "" has checkstyle
  want debian-archive-keyring "" test -f /usr/share/keyrings/debian-archive-keyring.gpg
  want junit5 "" test -f /usr/share/java/junit-platform-console.jar
  want libandroid-json-java "" test -f /usr/share/java/com.android.json.jar
  want libasm-java "" test -f /usr/share/java/asm-analysis.jar
  want proguard-cli "" has proguard
  want python3 "" has python3
  want xz-utils "" has xz
  install_wanted
  Android/tools/install-toolchain.sh
}

# Ubuntu's firefox is a link to snap, or a script that starts the snap.
is_snap() { [ "$(basename "$(readlink "$1")")" = snap ] || grep -qI /snap/bin/firefox "$1"; }

has_firefox() { has firefox-esr || { has firefox && ! is_snap "$(command -v firefox)"; }; }

case "${1:-}" in
swift) check_swift ;;
python) install_python_packages ;;
javascript) install_javascript_tools ;;
android) install_android_tools ;;
dart) install_dart ;;
jest) Bindings/javascript/install-jest.sh ;;
ruby) want ruby ruby has ruby ;;
objective-c)
  has apt-get || fail "Objective-C is compiled against Debian's GNUstep. Run this on Debian."
  want gobjc "" dpkg -s gobjc
  want libgnustep-base-dev "" test -d /usr/include/GNUstep/Foundation
  ;;
git) want git git has git ;;
postgres) want postgresql postgresql Scripts/postgres-bin.sh ;;
libraries)
  want pkg-config pkgconf has pkg-config
  want_library libevent-dev libevent libevent_openssl
  want_library libnghttp2-dev libnghttp2 libnghttp2
  want_library libssl-dev openssl@3 openssl
  want_library libsqlite3-dev sqlite sqlite3
  want_library libcurl4-openssl-dev curl libcurl
  want_library libpq-dev libpq libpq
  want_library zlib1g-dev zlib zlib
  ;;
packaging)
  [ "$(uname)" != Linux ] || want dpkg-dev dpkg has dpkg-shlibdeps
  ;;
clients)
  want curl curl has curl
  want openssl openssl@3 has openssl
  want firefox-esr firefox has_firefox
  ! has apt-get || want fonts-dejavu-core "" test -d /usr/share/fonts/truetype/dejavu
  # Homebrew has no gems. There, run: gem install liquid:5.4.0 activesupport:6.1.7.10
  ! has apt-get || want ruby-liquid "" ruby -r liquid -e ""
  ! has apt-get || want ruby-activesupport "" ruby -r active_support/version -e ""
  ;;
benchmarks)
  want nghttp2-client nghttp2 has h2load
  want nodejs node has node
  want gcc gcc has gcc
  want sqlite3 sqlite has sqlite3
  ;;
*) fail "Unknown group '${1:-}'." ;;
esac
install_wanted
