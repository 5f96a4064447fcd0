name: health
title: Check the host's health
description: Reports uptime, load, CPU, memory and disk, and fails where one is past its limit. It changes nothing.

parameters:
  disk: { type: path, default: /, description: A folder on the disk to look at. }
  max_disk_percent: { type: integer, default: 90, max: 100, description: "Of its space, and of its inodes." }
  max_memory_percent: { type: integer, default: 90, max: 100, description: Caches count as free. }
  max_cpu_percent: { type: integer, default: 100, max: 100, description: "Over one second, of all cores." }
  max_load_percent:
    {
      type: integer,
      default: 200,
      description: "The load over five minutes, where 100 is one for each core.",
    }
  health_url: { type: url, optional: true, description: A service's address that must answer with 2xx. }

tools:
  - awk
  - nproc
  - { name: df, version: "8.21" }

functions:
  within: |
    echo "$1: $2% (limit $3%)"
    [ "$2" -le "$3" ] || { echo "That is over the limit."; return 1; }

steps:
  - id: load
    title: Uptime and load
    check: |
      awk '{ printf "Up for %d days, %d hours and %d minutes\n", $1 / 86400, $1 % 86400 / 3600, $1 % 3600 / 60 }' /proc/uptime
      awk -v cores="$(nproc)" '{ print "Load averages: " $1 ", " $2 ", " $3 " on " cores " cores" }' /proc/loadavg
      within Load "$(awk -v cores="$(nproc)" '{ printf "%d", 100 * $2 / cores }' /proc/loadavg)" "$max_load_percent"

  - id: cpu
    title: CPU
    check: |
      busy=$({ head -n 1 /proc/stat; sleep 1; head -n 1 /proc/stat; } | awk '
        { all = -all; for (i = 2; i <= 9; i++) all += $i; idle = $5 + $6 - idle }
        END { printf "%d", (all > 0 ? 100 * (all - idle) / all : 0) }')
      within "CPU in use" "$busy" "$max_cpu_percent"

  - id: memory
    title: Memory
    check: |
      awk '/^(MemTotal|MemAvailable|SwapTotal|SwapFree):/ { printf "%-14s %8d MiB\n", $1, $2 / 1024 }' /proc/meminfo
      used=$(awk '/^MemTotal:/ { all = $2 } /^MemAvailable:/ { free = $2 } END { printf "%d", 100 - 100 * free / all }' /proc/meminfo)
      within "Memory in use" "$used" "$max_memory_percent"

  - id: disk
    title: Disk
    why: The sandbox does not see the host's disks.
    host: true
    check: |
      df -h -- "$disk"
      within "Space in use" "$(df --output=pcent -- "$disk" | awk 'END { print $1 + 0 }')" "$max_disk_percent"
      within "Inodes in use" "$(df --output=ipcent -- "$disk" | awk 'END { print $1 + 0 }')" "$max_disk_percent"

  - id: service
    title: The service answers
    when: { health_url: true }
    check: { type: api_call, parameters: { method: GET, url: "{{health_url}}" } }
