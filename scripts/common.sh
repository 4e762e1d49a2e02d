# What the scripts share. Sourced, not run.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(nproc)
PATH=$PATH:/usr/local/cuda/bin

# install_packages [PACKAGE...]: installs those of scripts/packages.txt and of its arguments that are missing.
install_packages() {
  local required missing
  required=$(sed 's/#.*//' "$root/scripts/packages.txt" && echo "$@")
  if ! command -v dpkg-query > /dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs the equivalents of:" $required
    return
  fi
  missing=$(printf '%s\n' $required | grep -vxFf <(dpkg-query -Wf '${db:Status-Status} ${Package}\n' |
    sed -n 's/^installed //p')) || return 0
  echo "Installing" $missing
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends $missing
}

# install_python_packages PIP-ARGUMENT...: into build/venv, whose programs then come first on the PATH.
install_python_packages() {
  install_packages python3-venv
  [ -x "$root/build/venv/bin/pip" ] || /usr/bin/python3 -m venv "$root/build/venv"
  PATH=$root/build/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check "$@"
}

# build PRESET [TARGET...]. In CI, the release build's warnings are errors, and an empty cache would only cost time.
build() {
  local preset=$1 options=()
  shift
  if [ -z "${CI:-}" ] && command -v ccache > /dev/null; then options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache); fi
  if [ -n "${CI:-}" ] && [ "$preset" = release ]; then options+=(-DTENON_WERROR=ON); fi
  cmake -S "$root" --preset "$preset" --log-level=WARNING "${options[@]}" > /dev/null
  cmake --build "$root/build/$preset" --parallel "$cores" --target "${@:-all}"
}

# run_tests PRESET [CTEST-OPTION...]
run_tests() {
  ctest --test-dir "$root/build/$1" --parallel "$cores" --output-on-failure --no-tests=error "${@:2}"
}
