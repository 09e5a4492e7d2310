# Steps shared by the scripts that install, build and run. Source it from bash, after
# `set -euo pipefail`.
# Each step talks on stderr, does nothing if it has been done, and leaves stdin and the current
# directory alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/release
venv=$root/build/venv

# With ccache, a wheel's build finds the core compiled already.
use_ccache() { export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$1; }
if command -v ccache >/dev/null; then use_ccache "$root"; fi

say() { echo "kentron set-up: $*" >&2; }

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  echo "$output" >&2
  say "failed: $*"
  return 1
}

# need_apt PACKAGE...: on other systems, CMake says what is missing.
need_apt() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  quietly "${as_root[@]}" apt-get update || say "going on with the package lists at hand"
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# need_pip REQUIREMENT...: installs into build/venv.
need_pip() {
  local requirement missing=() record=$venv/requested.txt
  if [[ ! -x $venv/bin/pip || ! -x $venv/bin/python ]]; then
    say "making a virtual environment in $venv"
    quietly python3 -m venv --clear "$venv"
  fi
  for requirement; do
    grep -qsxF -- "$requirement" "$record" || missing+=("$requirement")
  done
  ((${#missing[@]})) || return 0
  say "installing with pip: ${missing[*]}"
  quietly "$venv/bin/python" -m pip install "${missing[@]}"
  printf '%s\n' "${missing[@]}" >>"$record"
}

# configure DIRECTORY CMAKE_OPTION...
configure() {
  local directory=$1
  shift
  [[ -f $directory/build.ninja ]] || quietly cmake -S "$root" -B "$directory" -G Ninja "$@"
}

# Reads ninja's output. Says once that a build is under way, and counts its steps on a terminal.
show_build() {
  local line started=
  while IFS= read -r line; do
    [[ $line == \[*\]\ Building* ]] || continue
    [[ $started ]] || say "building in $1 (a few minutes the first time)"
    started=yes
    if [[ -t 2 ]]; then printf '%s\r' "${line%% *}" >&2; fi
  done
}

# compile DIRECTORY [TARGET...]
compile() {
  local log
  log=$(mktemp)
  flock "$1" ninja -j "$(nproc)" -C "$@" 2>&1 </dev/null | tee "$log" | show_build "$1" ||
    { cat "$log" >&2 && rm "$log" && return 1; }
  rm "$log"
}

need_build_packages() {
  local packages
  mapfile -t packages < <(grep '^[a-z]' "$root/scripts/debian-packages.txt")
  need_apt "${packages[@]}"
}

# build_kentron [TARGET...]: the command, the tests and Python share one build of the core.
build_kentron() {
  need_build_packages
  need_pip 'nanobind>=2.4'
  configure "$build" -DKENTRON_PYTHON=ON -DKENTRON_TESTS=ON -DPython_EXECUTABLE="$venv/bin/python"
  compile "$build" "$@"
}

link_package() {
  local site
  for site in "$venv"/lib/python*/site-packages; do
    echo "$build/python" >"$site/kentron.pth"
  done
}

# Makes $work, a temporary folder outside the checkout, for pip to build in. For the sake of ccache,
# its builds get the compiler of $build and the same relative paths.
prepare_pip_builds() {
  need_build_packages
  need_apt ccache git
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  use_ccache "$work"
  export TMPDIR=$work SKBUILD_BUILD_DIR=build/wheel CXX=${CXX:-c++}
}

# Builds everything, and puts first on PATH a python that imports the built package, and `kentron`.
enter_environment() {
  build_kentron
  need_pip numpy 'scikit-learn>=1.6'
  link_package
  ln -sf "$build/bin/kentron" "$venv/bin/kentron"
  export PATH=$venv/bin:$PATH
}
