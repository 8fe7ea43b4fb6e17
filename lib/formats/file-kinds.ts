/** What tools and installed packages keep. It is neither the submission's code nor its results. */
export const NOT_ITS_OWN =
  /^(\.git|\.github|\.hg|\.svn|\.venv|\.cache|\.npm|\.ipynb_checkpoints|\.(mypy|pytest|ruff)_cache|__pycache__|node_modules|(site|dist)-packages|wandb|.*\.egg-info)$/;

const SOURCE =
  /\.(py[xi]?|ipynb|r|rmd|m|jl|c|h|cc|hh|[ch]pp|[ch]xx|cuh?|f|f90|f95|java|kt|scala|go|rs|swift|cs|hs|ml|lua|rb|pl|[cm]?[jt]sx?|sh|bash|zsh|awk|sql|stan|lean|cmake|mk|sbatch|slurm)$|(^|\/)(makefile|dockerfile|snakefile|justfile)$/i;

export const isSource = (file: string) => SOURCE.test(file);
