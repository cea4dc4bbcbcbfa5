#!/bin/sh
# keeper.sh MARK LINEAGE FOLDER: outlives rea, to clear one private desktop away. It waits until its input closes, which
# also happens when rea is killed. Each input line names a socket to remove as well.
mark=$1 lineage=$2 folder=$3
shift 3
while IFS= read -r socket; do set -- "$@" "$socket"; done

rounds=0
while [ $((rounds += 1)) -le 200 ]; do
  pids=$({
    grep -lsxzF "$mark" /proc/[0-9]*/environ
    # A process that has ended keeps its limits until its parent notices.
    grep -lsE "$lineage" /proc/[0-9]*/limits | sed 's/limits$/status/' | xargs -r grep -Ls '^State:.Z'
  } | cut -d/ -f3)
  [ -n "$pids" ] || break
  # shellcheck disable=SC2086 # one word for each process
  kill -KILL $pids 2>/dev/null
  sleep 0.01
done

rm -f "$@"
rm -rf "$folder" 2>/dev/null || { sleep 0.2; chmod -R u+rwX "$folder"; rm -rf "$folder"; }
