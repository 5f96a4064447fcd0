name: incident
title: Handle an incident with {{service}}
description: >-
  Keeps the evidence, restarts a service only if it is unhealthy, and verifies that it stays well. Past a number of
  restarts in an hour it fails instead, so that a loop cannot hide a fault.
include: service

parameters:
  records: { type: path, description: "A folder for the evidence, and for the count of restarts." }
  max_restarts: { type: integer, default: 3, description: In one hour. }
  stable_seconds:
    { type: integer, default: 10, min: 1, max: 120, description: How long it must then stay healthy. }

tools: [awk, df]

steps:
  - id: detect
    title: Keep the evidence
    host: true
    owns: "{{records}}"
    actions: |
      umask 077
      mkdir -p -- "$records"
      if service_is_healthy; then finding="$service is healthy."; else finding="$service is not healthy: $trouble."; fi
      {
        date -u +%FT%TZ
        echo "$finding"
        echo "Load: $(cat /proc/loadavg)"
        grep -E '^Mem(Total|Available)' /proc/meminfo
        df -h -- "$records"
        echo "Its log ends:"
        service_log
      } >"$records/$service-$run_id.txt" 2>&1
    check: |
      grep -q healthy -- "$records/$service-$run_id.txt"
      cat -- "$records/$service-$run_id.txt"
    undo: rm -f -- "$records/$service-$run_id.txt"

  - id: fix
    title: Restart {{service}} if it is unhealthy
    needs: detect
    host: true
    owns:
      - service:{{service}}
      - "{{records}}"
      - { resource: "{{pid_file}}", when: { manager: pidfile } }
    actions: |
      if service_is_healthy; then echo "It is healthy, so it is left alone."; exit; fi
      touch -- "$records/$service.restarts"
      recent=$(awk -v now="$(date +%s)" '$1 > now - 3600 { count++ } END { print count + 0 }' "$records/$service.restarts")
      [ "$recent" -lt "$max_restarts" ] || { echo "Restarts in the last hour: $recent. A person must find the cause."; exit 1; }
      date +%s >>"$records/$service.restarts"
      note_service
      service_stop
      service_start
      echo "It was restarted."
    check: await_health; forget_service
    undo: |
      if service_was running; then service_start; fi
      if service_was stopped; then service_stop; fi
      forget_service

  - id: verify
    title: See that {{service}} stays healthy
    needs: fix
    host: true
    check: |
      ends=$((SECONDS + stable_seconds))
      while service_is_healthy; do
        if ((SECONDS > ends)); then echo "$service stayed healthy for $stable_seconds s."; exit; fi
        sleep 0.5
      done
      echo "$service failed again: $trouble. Its log ends:"
      service_log
      exit 1
