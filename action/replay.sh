#!/usr/bin/env bash
# The step of action.yml that replays. It ends with the exit status of `dsstar replay`.
set -euo pipefail

arguments=()
add_lines() {  # each line of $2 that is not blank, after the prefix $1
    while read -r line; do
        line=${line%$'\r'}
        if [[ -n $line ]]; then arguments+=("$1$line"); fi
    done <<<"$2"
}

summary=$(mktemp)
trap 'rm -f "$summary"' EXIT
add_lines --markdown= "$summary"
add_lines --junit= "$JUNIT"
add_lines --param= "$PARAMETERS"
add_lines --expect= "$EXPECT"
add_lines --baseline= "$BASELINE"
if [[ ${UPDATE_BASELINE,,} == true ]]; then arguments+=(--update-baseline); fi
if [[ ${FAIL_ON_CHANGE,,} == true ]]; then arguments+=(--fail-on-change); fi
arguments+=(-- "$ANALYSES")
add_lines "" "$DATA"

# A cell may hold text that the runner would take for a command of its own.
resume="dsstar-$RANDOM$RANDOM$RANDOM$RANDOM"
echo "::stop-commands::$resume"
code=0
dsstar replay "${arguments[@]}" 2>&1 || code=$?
echo "::$resume::"

cat "$summary" >>"$GITHUB_STEP_SUMMARY"
statuses=(verified failed unfit unverified)
echo "status=${statuses[code]:-failed}" >>"$GITHUB_OUTPUT"
exit "$code"
