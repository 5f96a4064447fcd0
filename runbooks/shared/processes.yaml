# Finding processes, and knowing one again later.
tools:
  - { name: ps, version: "3.3" }
  - awk

functions:
  # A process's id can be given out again, but never with the same moment of starting.
  started_at: |
    sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '{ print $20 }' || true
  assert_same_process: |
    [ "$(started_at "$1")" = "$2" ] || { echo "Process $1 has ended since the report, so nothing is done."; exit 1; }
  # The ids of those whose command line has this text, but for this script and the server.
  list_processes: |
    ps -eww -o pid= -o ppid= -o sid= -o args= |
      text=$1 awk -v own="$$" -v server="$PPID" '
        $1 > 2 && $2 != 2 && $3 != own && $1 != server && (ENVIRON["text"] == "" || index($0, ENVIRON["text"])) { print $1 }'
