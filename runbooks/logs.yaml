name: logs
title: Read a service's log
description: Shows the end of a log from systemd, Docker or a file, and counts the errors in it. It changes nothing.

parameters:
  manager:
    {
      type: choice,
      choices: [systemd, docker, pidfile],
      default: systemd,
      description: "What keeps the service. With pidfile, the log is a plain file.",
    }
  service: { type: name, when: { manager: [systemd, docker] }, description: The unit or the container. }
  log_file: { type: path, when: { manager: pidfile }, description: The file to read. }
  since_minutes:
    {
      type: integer,
      default: 60,
      min: 1,
      when: { manager: [systemd, docker] },
      description: How far back to look.,
    }
  contains: { optional: true, description: "Show only lines with this text, in any case." }
  lines: { type: integer, default: 100, min: 1, max: 5000, description: How many lines to show. }
  search_lines:
    {
      type: integer,
      default: 10000,
      min: 1,
      max: 10000000,
      description: How many of the last lines to search.,
    }

tools:
  - awk
  - tail
  - { name: journalctl, version: "230", when: { manager: systemd } }
  - { name: docker, version: "19.3", when: { manager: docker } }

functions:
  summarise: |
    text=$contains awk -v keep="$lines" '
      tolower($0) ~ /error|fatal|panic|exception|critical/ { errors++ }
      ENVIRON["text"] == "" || index(tolower($0), tolower(ENVIRON["text"])) { kept[found++ % keep] = $0 }
      END {
        printf "Lines read: %d. With an error: %d. Matching: %d.\n\n", NR, errors, found
        for (i = (found > keep ? found - keep : 0); i < found; i++) print kept[i % keep]
      }'

steps:
  - id: journal
    title: The journal of {{service}}
    when: { manager: systemd }
    host: true
    check: |
      journalctl --no-pager --output=short-iso --unit="$service" --since="$since_minutes min ago" --lines="$search_lines" | summarise

  - id: container
    title: The log of {{service}}
    when: { manager: docker }
    host: true
    check: |
      docker logs --timestamps --since "${since_minutes}m" --tail "$search_lines" -- "$service" 2>&1 | summarise

  - id: file
    title: The end of {{log_file}}
    when: { manager: pidfile }
    check: |
      tail -n "$search_lines" -- "$log_file" | summarise
