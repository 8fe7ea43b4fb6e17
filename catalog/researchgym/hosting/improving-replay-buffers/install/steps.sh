PYTHONS="python3.8"

install_packages() {
  curl -fsSL https://github.com/google-deepmind/mujoco/releases/download/2.1.0/mujoco210-linux-x86_64.tar.gz | tar -xz
  . ./env.sh
  sed "s|/task/requirements.txt|$PWD/requirements.txt|" upstream.sh >adapted.sh
  RL_PYTHON="$PWD/packages/bin/python" bash adapted.sh
  # mujoco-py takes this lock at every import, and its folder will be read-only.
  for folder in packages/lib/*/site-packages/mujoco_py/generated; do
    ln -sf /tmp/mujocopy-buildlock "$folder/mujocopy-buildlock"
  done
}
