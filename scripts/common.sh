# Sourced by the other scripts: changes to the repository root and defines the `ensure_*` functions, which install
# missing dependencies. System packages come from apt, as root or through sudo. Everything else is installed in ignored
# directories of the repository.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
TOOLS_DIR=$PWD/.tools
# shellcheck disable=SC2034
TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

log_step() { printf '\n== %s (%d:%02d)\n' "$*" $((SECONDS / 60)) $((SECONDS % 60)) >&2; }

exit_with_error() {
  echo "$*" >&2
  exit 1
}

# Does nothing without apt-get. docs/install.md lists the packages for other systems.
ensure_apt_packages() {
  command -v apt-get >/dev/null || return 0
  local package status
  local missing_packages=()
  local sudo_prefix=()
  for package; do
    status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing_packages+=("$package")
  done
  ((${#missing_packages[@]})) || return 0
  log_step "Installing ${missing_packages[*]}"
  ((EUID == 0)) || sudo_prefix=(sudo)
  "${sudo_prefix[@]}" apt-get update -qq
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing_packages[@]}" >/dev/null
}

# ensure_node_modules DIRECTORY
ensure_node_modules() {
  local installed_lockfile=$1/node_modules/.package-lock.json
  local npm_command=install
  [[ $installed_lockfile -nt $1/package.json && $installed_lockfile -nt $1/package-lock.json ]] && return
  [[ ! -f $1/package-lock.json ]] || npm_command=ci
  log_step "Installing the npm packages of $1"
  (cd "$1" && npm $npm_command --no-audit --no-fund)
}

ensure_cli_dependencies() {
  command -v cargo >/dev/null || exit_with_error "cargo not found. Install Rust 1.95 or newer: https://rustup.rs"
  ensure_apt_packages build-essential git
}

# Also builds ui/dist if it is stale, because the app does not compile without it.
ensure_app_dependencies() {
  ensure_cli_dependencies
  command -v npm >/dev/null || exit_with_error "npm not found. Install Node 20.19 or newer: https://nodejs.org"
  ensure_apt_packages pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev
  ensure_node_modules ui
  local index_file=ui/dist/index.html
  [[ -s $index_file && -z $(find ui locales icons \( -name node_modules -o -name dist \) -prune -o -type f -newer $index_file -print) ]] && return
  log_step "Building the UI"
  npm --prefix ui run --silent build
}

ensure_test_dependencies() {
  ensure_app_dependencies
  local desktop_packages=(webkit2gtk-driver xvfb xauth dbus dbus-x11 libglib2.0-bin systemd dunst gnome-keyring
    libsecret-tools openbox xdotool imagemagick fonts-dejavu-core)
  local agent_packages=(bubblewrap socat openssl util-linux perl procps tmux)
  local project_packages=(python3 python3-pytest python3-venv golang-go gh)
  ensure_apt_packages "${desktop_packages[@]}" "${agent_packages[@]}" "${project_packages[@]}"
  ensure_node_modules tests/agents
  if command -v micromamba >/dev/null; then
    ensure_conda_environment gitea gitea=1.25.5
    ensure_conda_environment powershell powershell=7.6.6
  elif ! command -v gitea >/dev/null; then
    log_step "The tests that need Gitea will fail. Install micromamba (https://mamba.readthedocs.io), or put gitea on PATH"
  fi
  ensure_sshd
}

# Unpacks the OpenSSH server in .tools/sshd. Installing its package would start a system service.
ensure_sshd() {
  ensure_apt_packages openssh-client libwrap0
  local prefix=$TOOLS_DIR/sshd
  [[ ! -x $prefix/usr/sbin/sshd ]] || return 0
  command -v apt-get >/dev/null || return 0
  log_step "Unpacking openssh-server"
  local download_directory sudo_prefix=()
  download_directory=$(mktemp -d)
  ((EUID == 0)) || sudo_prefix=(sudo)
  "${sudo_prefix[@]}" apt-get update -qq
  (cd "$download_directory" && apt-get download -qq openssh-server)
  mkdir -p "$prefix"
  dpkg --extract "$download_directory"/openssh-server_*.deb "$prefix"
  rm -r "$download_directory"
}

# ensure_python_environment NAME REQUIREMENT...: installs PyPI packages in the virtual environment .tools/NAME.
ensure_python_environment() {
  local prefix=$TOOLS_DIR/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  ensure_apt_packages python3 python3-venv
  log_step "Installing $*"
  python3 -m venv --clear "$prefix"
  "$prefix/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" >"$prefix/.packages"
}

# ensure_conda_environment NAME PACKAGE...: installs conda-forge packages in .tools/NAME.
ensure_conda_environment() {
  local prefix=$TOOLS_DIR/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  command -v micromamba >/dev/null ||
    exit_with_error "micromamba not found. It is required to install $*: https://mamba.readthedocs.io"
  log_step "Installing $*"
  rm -rf "$prefix"
  micromamba create --quiet --yes --no-deps --prefix "$prefix" --channel conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}

# Installs a separate Rust toolchain, because a standard library is only compatible with the compiler that built it.
ensure_cross_toolchain() {
  ensure_app_dependencies
  ensure_apt_packages llvm
  CROSS_TARGETS=(x86_64-pc-windows-msvc aarch64-apple-darwin)
  local std_packages=("$(rustc --print host-tuple)" "${CROSS_TARGETS[@]}")
  std_packages=("${std_packages[@]/#/rust-std-}")
  ensure_conda_environment cross rust=1.96.0 "${std_packages[@]/%/=1.96.0}"
}
