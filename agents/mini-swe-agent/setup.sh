set -eu
lacks() {
  echo "mini-SWE-agent needs $1, and this runner's sandbox has none." >&2
  exit 69
}
python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null || lacks "Python 3.10 or later"

# Debian ships the part of venv that brings pip as a package of its own.
if python3 -m venv venv >/dev/null 2>&1; then
  pip="venv/bin/python -m pip"
else
  python3 -m pip --version >/dev/null 2>&1 || lacks "Python's venv or pip"
  python3 -m venv --clear --without-pip venv
  pip="python3 -m pip --python venv/bin/python"
fi
$pip install --quiet --disable-pip-version-check --no-cache-dir --no-compile \
  --only-binary :all: --no-deps --requirement requirements.txt

# This compiles the modules that it uses, while the folder can still be written.
LITELLM_LOCAL_MODEL_COST_MAP=True venv/bin/python -c 'import minisweagent.run.mini, minisweagent.models.litellm_model'
