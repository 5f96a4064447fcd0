name: service-control
title: "{{service}}: {{action}}"
description: Starts, stops or restarts a service, or says how it stands. If that fails, the service is put back as it was.
include: service

parameters:
  action: { type: choice, choices: [status, start, stop, restart], default: status, description: What to do. }

steps:
  - id: status
    title: How {{service}} stands
    when: { action: status }
    host: true
    check: |
      if service_is_healthy; then echo "$service is running, and healthy."
      elif service_is_running; then echo "$service is running, but $trouble."
      else echo "$service is stopped."; fi
      echo "Its log ends:"
      service_log

  - id: start
    title: Have {{service}} running
    when: { action: [start, restart] }
    host: true
    owns: &service
      - service:{{service}}
      - { resource: "{{pid_file}}", when: { manager: pidfile } }
    actions:
      - { description: Note whether it runs, script: note_service }
      - { description: Stop it, when: { action: restart }, script: service_stop }
      - { description: Start it, script: service_start }
    check: await_health; forget_service
    undo: put_service_back

  - id: stop
    title: Stop {{service}}
    when: { action: stop }
    host: true
    owns: *service
    actions: note_service; service_stop
    check: |
      if service_is_running; then echo "$service is still running."; exit 1; fi
      echo "$service is stopped."
      forget_service
    undo: put_service_back
