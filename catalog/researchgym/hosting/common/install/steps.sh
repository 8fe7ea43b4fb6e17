PYTHONS="python3.12 python3.11 python3.10"

install_packages() {
  # On Linux, PyPI's torch 2.5.1 is the build for CUDA 12.4, so a runner with a mirror needs no second index.
  sed -e '/^--extra-index-url .*\/cu124/d' -e 's/+cu124//' requirements.txt >wanted.txt
  pip install --progress-bar off --requirement wanted.txt
}
