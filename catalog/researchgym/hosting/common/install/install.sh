set -eu
. ./steps.sh

for name in $PYTHONS ""; do
  if command -v "$name" >/dev/null; then break; fi
done
if [ -z "$name" ] || ! "$name" -m venv packages; then
  echo "This task needs one of $PYTHONS, with its venv module, in the runner's sandbox." >&2
  exit 1
fi
(PATH="$PWD/packages/bin:$PATH" && install_packages)

# Pip will not put a user's package in front of one that a read-only environment holds. So the task's packages
# stand behind an empty environment, and behind the user's own folder, where the agent can add or replace any.
"$name" -m venv --system-site-packages --without-pip .
site() { "$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }
echo "import site; site.addsitedir(site.getusersitepackages()); site.addsitedir('$(site packages/bin/python)')" \
  >"$(site bin/python)/task.pth"
for program in packages/bin/*; do
  own="bin/${program##*/}"
  if [ -e "$own" ]; then continue; fi
  if [ "$(head -c 2 "$program")" = "#!" ]; then
    sed "1s|/packages/bin/|/bin/|" "$program" >"$own" && chmod +x "$own"
  else
    ln -s "../$program" "$own"
  fi
done
echo 'export PATH="$HOME/.local/bin:$PATH"' >>env.sh
