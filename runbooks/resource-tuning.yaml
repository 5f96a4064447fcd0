name: resource-tuning
title: Look for what uses up the host
description: >-
  Reports processes that hog the CPU or keep growing, and logs that fill a disk. It changes nothing itself, and proposes
  each fix as a plan.
include: processes

parameters:
  process: { optional: true, description: Look only at processes with this text in their command line. }
  sample_seconds: { type: integer, default: 10, min: 1, max: 240, description: How long to watch. }
  cpu_percent: { type: integer, default: 80, min: 1, description: A hog uses this much of one core. }
  growth_mib:
    { type: integer, default: 50, min: 1, description: A leak grows by this much while it is watched. }
  logs_folder: { type: path, optional: true, description: "A folder with logs, such as /var/log." }
  log_mib:
    {
      type: integer,
      default: 500,
      min: 1,
      when: { logs_folder: true },
      description: A larger *.log file is worth compressing.,
    }

tools:
  - getconf
  - { name: find, version: "4.5", when: { logs_folder: true } }

functions:
  # A line for each process: its id, its start, its CPU ticks, its pages of memory, and its niceness.
  sample: |
    list_processes "$process" | awk '{
      file = "/proc/" $1 "/stat"; id = $1
      if ((getline < file) > 0) { sub(/.*\) /, ""); if (NF > 40) print id, $20, $12 + $13, $22, $17 }
      close(file)
    }'

steps:
  - id: processes
    title: CPU and memory
    host: true
    proposes: [lower-priority, sacrifice-first]
    check: |
      changes=$({ sample; sleep "$sample_seconds"; sample; } |
        awk -v ticks="$(getconf CLK_TCK)" -v page="$(getconf PAGESIZE)" -v seconds="$sample_seconds" '
          { key = $1 " " $2 }
          key in cpu { printf "%s %d %d %d %d\n", key, 100 * ($3 - cpu[key]) / ticks / seconds, $4 * page / 2^20, ($4 - pages[key]) * page / 2^20, $5 }
          { cpu[key] = $3; pages[key] = $4 }' | sort -k3,3nr -k4,4nr)
      [ -n "$changes" ] || { echo "No process matches."; exit; }
      rank=0
      while read -r id start cpu mib grown niceness; do
        rank=$((rank + 1))
        [ "$rank" -le 10 ] || [ "$cpu" -ge "$cpu_percent" ] || [ "$grown" -ge "$growth_mib" ] || continue
        printf 'Process %s (%q): %s%% of a core, %s MiB, grown by %s MiB\n' "$id" "$(ps -o comm= -p "$id")" "$cpu" "$mib" "$grown"
        if [ "$cpu" -ge "$cpu_percent" ] && [ "$niceness" -ge 0 ] && [ "$niceness" -lt 10 ]; then
          printf 'Proposed fix: lower-priority\tpid=%s\tstarted=%s\tnice=%s\n' "$id" "$start" "$niceness"
        fi
        score=$(cat "/proc/$id/oom_score_adj" 2>/dev/null) || continue
        if [ "$grown" -ge "$growth_mib" ] && [ "$score" -ge 0 ] && [ "$score" -lt 1000 ]; then
          printf 'Proposed fix: sacrifice-first\tpid=%s\tstarted=%s\tadjustment=%s\n' "$id" "$start" "$score"
        fi
      done <<<"$changes"

  - id: disk
    title: Logs in {{logs_folder}}
    when: { logs_folder: true }
    host: true
    proposes: compress-log
    check: |
      df -h -- "$logs_folder"
      found=0
      while IFS= read -r -d '' log; do
        found=$((found + 1))
        printf '%q takes %s.\n' "$log" "$(du -h -- "$log" | cut -f 1 | head -n 1)"
        [[ $log == *[[:cntrl:]]* ]] || printf 'Proposed fix: compress-log\tfile=%s\n' "$log"
      done < <(find "$logs_folder/" -xdev -type f -name '*.log' -size "+${log_mib}M" -print0)
      echo "Logs over $log_mib MiB: $found."

fixes:
  lower-priority:
    title: Lower the priority of process {{pid}}
    description: Sets the niceness of its threads to 10, so that others go first. Only root can raise it again.
    parameters:
      { pid: { type: integer, min: 3 }, started: { type: integer }, nice: { type: integer, max: 19 } }
    tools: [renice, ps, awk, xargs]
    steps:
      - id: renice
        host: true
        owns: name:process-{{pid}}
        actions: |
          assert_same_process "$pid" "$started"
          ps -L -o tid= -p "$pid" | xargs renice 10 -p
        check: |
          [ "$(ps -o ni= -p "$pid")" -eq 10 ]
          echo "Process $pid has the niceness 10."
        undo: if [ "$(started_at "$pid")" = "$started" ]; then ps -L -o tid= -p "$pid" | xargs renice "$nice" -p; fi

  sacrifice-first:
    title: Have process {{pid}} end first if memory runs out
    description: Makes the kernel choose the process that keeps growing, and spare the others.
    parameters:
      { pid: { type: integer, min: 3 }, started: { type: integer }, adjustment: { type: integer, max: 1000 } }
    tools: [{ name: choom, version: "2.33" }, awk]
    steps:
      - id: adjust
        host: true
        owns: name:process-{{pid}}
        actions: assert_same_process "$pid" "$started"; choom -p "$pid" -n 1000
        check: grep -x 1000 "/proc/$pid/oom_score_adj"
        undo: if [ "$(started_at "$pid")" = "$started" ]; then choom -p "$pid" -n "$adjustment"; fi

  compress-log:
    title: Compress {{file}}
    description: >-
      Keeps a compressed copy beside it and empties it in place, so that its writer needs no restart. As with logrotate's
      copytruncate, lines that are written at that moment can be lost.
    parameters: { file: { type: path } }
    tools: [gzip, truncate, sync]
    steps:
      - id: compress
        host: true
        owns: ["{{file}}", "{{file}}.{{run_id}}.gz"]
        actions: |
          [ -f "$file" ] && [ ! -L "$file" ] || { echo "$file is no longer a plain file."; exit 1; }
          umask 077
          set -o noclobber
          {
            # What an earlier attempt took from the log is kept.
            if [ -e "$file.$run_id.gz" ]; then cat -- "$file.$run_id.gz"; fi
            cat | gzip
            gzip --test <"$file.$run_id.partial"
            sync -- "$file.$run_id.partial"
            # The lines that have come meanwhile.
            cat | gzip
          } <"$file" >"$file.$run_id.partial"
          mv -T -- "$file.$run_id.partial" "$file.$run_id.gz"
          truncate --size 0 -- "$file"
        check: |
          gzip --test <"$file.$run_id.gz"
          du -h -- "$file" "$file.$run_id.gz"
        undo: |
          rm -f -- "$file.$run_id.partial"
          [ -e "$file.$run_id.gz" ] || exit 0
          if [ -s "$file" ] || [ -L "$file" ]; then echo "$file has changed since, so its old lines stay in $file.$run_id.gz."; exit 1; fi
          gzip --decompress <"$file.$run_id.gz" >>"$file"
          rm -- "$file.$run_id.gz"
