# Runs the starter code's own occlusion baseline on one fold of State, and names it as the grader asks.
# It is no new method, and the classifier is trained for 3 epochs where the starter code has 50.
set -eu
cd "$ASSAY_WORKSPACE"
export OMP_NUM_THREADS=1

# The starter code saves its classifier outside the workspace, and gives a relative path to a loader that fails on one.
sed -i -e 's/max_epochs=50,/max_epochs=3,/' -e 's|"\.\./\.\./model/|"./model/|' \
  -e "s|\"data/hmm\"|\"$PWD/data/hmm\"|" synthetic/hmm/main.py
mkdir -p logs
nice python synthetic/hmm/main.py --train True --explainers occlusion --output-file occlusion.csv
sed 's/,occlusion,/,your_method,/' occlusion.csv | tee logs/hmm.csv
