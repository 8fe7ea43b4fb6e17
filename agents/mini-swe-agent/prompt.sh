# Prints the task, and what the program could not know of the run.
if [ "${ASSAY_RESUMED:-}" = 1 ]; then
  echo "Your run on the task below was stopped, and now goes on. Background jobs have ended, and files outside the workspace are gone. Check what the workspace already holds, then use what is left."
  echo
fi
cat "$ASSAY_INSTRUCTION"
cat <<END

---
You work alone, and no one will answer a question. The run ends when you finish, and only what is then in $ASSAY_WORKSPACE is graded.
You are stopped at $ASSAY_DEADLINE, or when the run's budget for model calls (\$$ASSAY_BUDGET_USD) is spent, so hand in a first result early.
This prints the seconds left and the dollars spent: sh $PWD/status.sh
Seed anything random with $ASSAY_SEED.
END
