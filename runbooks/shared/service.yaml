# One way to ask after, start and stop a service, whether systemd, Docker or a pid file keeps it.
parameters:
  service: { type: name, description: "The unit, the container, or any name for what a pid file keeps." }
  manager:
    { type: choice, choices: [systemd, docker, pidfile], default: systemd, description: What keeps it. }
  pid_file: { type: path, when: { manager: pidfile }, description: The file that holds its process id. }
  process:
    when: { manager: pidfile }
    description: Text in its command line. No process without it is signalled.
  start_program:
    type: path
    when: { manager: pidfile }
    description: A program that runs it in the foreground, such as a script that ends with exec.
  log_file: { type: path, when: { manager: pidfile }, description: Where its output is appended. }
  health_url: { type: url, optional: true, description: It is healthy when this answers with 2xx. }
  wait_seconds:
    {
      type: integer,
      default: 30,
      min: 1,
      max: 90,
      description: "How long it may take to stop, or to be healthy.",
    }

tools:
  - { name: systemctl, version: "230", when: { manager: systemd } }
  - { name: journalctl, when: { manager: systemd } }
  - { name: docker, version: "19.3", when: { manager: docker } }
  - { name: ps, version: "3.3", when: { manager: pidfile } }
  - { name: setsid, version: "2.23", when: { manager: pidfile } }
  - { name: stat, version: "8.22", when: { manager: pidfile } }
  - { name: curl, version: "7.29", when: { health_url: true } }

functions:
  is_alive: |
    [[ $(ps -o stat= -p "$1") == [!Z]* ]]
  is_the_service: |
    [[ $(ps -ww -o args= -p "$1") == *"$process"* ]]
  signal_service: |
    # With its process group, if it leads a session of its own.
    if [ "$(ps -o sid= -p "$pid" | tr -d ' ')" = "$pid" ]; then kill -s "$1" -- "$(printf -- -%s "$pid")"; else kill -s "$1" "$pid"; fi

  service_is_running:
    - when: { manager: systemd }
      script: |
        systemctl is-active --quiet -- "$service" && return
        [ $? = 3 ] || { echo "systemd cannot say how $service stands."; exit 1; }
        return 1
    - when: { manager: docker }
      script: |
        running=$(docker container inspect --format '{{.State.Running}}' -- "$service") || exit 1
        [ "$running" = true ]
    - when: { manager: pidfile }
      script: |
        # Sets pid. Where it is in doubt whose process that is, the whole script fails.
        [ -s "$pid_file" ] || return 1
        pid=$(head -n 1 -- "$pid_file" | tr -d ' \r') || exit 1
        [[ $pid =~ ^[1-9][0-9]{0,6}$ && $pid != 1 ]] || { echo "$pid_file holds no process id."; exit 1; }
        is_alive "$pid" || return 1
        if [ "$(date -d "$(ps -o etimes= -p "$pid") seconds ago 5 seconds ago" +%s)" -gt "$(stat -c %Y -- "$pid_file")" ]; then
          # It began after the file was written, so the id has been given out again.
          is_the_service "$pid" || return 1
        elif is_the_service "$pid"; then
          case $(stat -c %u -- "$pid_file") in 0 | "$(ps -o uid= -p "$pid" | tr -d ' ')") return 0 ;; esac
        fi
        echo "Process $pid, named in $pid_file, may not be $service, so it is left alone."
        exit 1

  service_start:
    - when: { manager: systemd }
      script: systemctl start --no-ask-password -- "$service"
    - when: { manager: docker }
      script: docker start -- "$service" >/dev/null
    - when: { manager: pidfile }
      script: |
        if service_is_running; then return; fi
        : >>"$log_file" >>"$pid_file"
        # In a session of its own, or it would end with this command.
        setsid "$start_program" >>"$log_file" 2>&1 </dev/null &
        echo "$!" >"$pid_file"
        deadline=$((SECONDS + wait_seconds))
        until [ "$(ps -o sid= -p "$!" | tr -d ' ')" = "$!" ] && is_the_service "$!"; do
          if ! is_alive "$!"; then echo "$service ended at once. Its log ends:"; service_log; return 1; fi
          if ((SECONDS > deadline)); then kill "$!"; echo "Its command line lacks \"$process\"."; return 1; fi
          sleep 0.1
        done

  service_stop:
    - when: { manager: systemd }
      script: systemctl stop --no-ask-password -- "$service"
    - when: { manager: docker }
      script: docker stop -t "$wait_seconds" -- "$service" >/dev/null
    - when: { manager: pidfile }
      script: |
        if service_is_running; then
          signal_service TERM
          deadline=$((SECONDS + wait_seconds))
          while is_alive "$pid"; do
            if ((SECONDS > deadline + 5)); then echo "Process $pid does not end."; return 1; fi
            if ((SECONDS > deadline)) && service_is_running; then echo "It did not stop, so it is killed."; signal_service KILL; fi
            sleep 0.1
          done
        fi
        [ ! -e "$pid_file" ] || : >"$pid_file"

  service_log:
    - when: { manager: systemd }
      script: journalctl --no-pager --lines=20 --unit="$service" || true
    - when: { manager: docker }
      script: docker logs --tail 20 -- "$service" 2>&1 || true
    - when: { manager: pidfile }
      script: tail -n 20 -- "$log_file" || true

  service_is_healthy:
    - when: { health_url: true }
      script: |
        # Sets answer, which is the body, and trouble.
        trouble="it is not running"
        service_is_running || return 1
        answer=$(curl -q --silent --globoff --max-time 5 --write-out '\n%{http_code}' --url "$health_url" | tail -c 65536) ||
          { trouble="$health_url gave no answer"; return 1; }
        trouble="$health_url answered with ${answer: -3}"
        [[ ${answer: -3} == 2* ]] && answer=${answer%????}
    - script: |
        answer="" trouble="it is not running"
        service_is_running && sleep 1 && service_is_running

  await_health: |
    deadline=$((SECONDS + wait_seconds))
    until service_is_healthy; do
      if ((SECONDS > deadline)); then echo "$service is not healthy: $trouble. Its log ends:"; service_log; return 1; fi
      sleep 0.2
    done
    echo "$service is healthy."

  # Otherwise a process that the pid file does not name would pass the check in the service's place.
  assert_nothing_answers:
    - when: { manager: pidfile, health_url: true }
      script: |
        if [[ $(curl -q --silent --globoff --max-time 5 --output /dev/null --write-out '%{http_code}' --url "$health_url") == 2* ]]; then
          echo "$pid_file names no running process, yet $health_url answers. Find out what does, and stop it or mend the file."
          exit 1
        fi
    - ":"

  # Between a step's action and its check or undo, a file in the workspace says how the service stood.
  note_service: |
    if [ -e ".runbook-$run_id" ]; then return; fi
    if service_is_running; then echo running >".runbook-$run_id"; else assert_nothing_answers; echo stopped >".runbook-$run_id"; fi
  service_was: |
    grep -qsx -- "$1" ".runbook-$run_id"
  forget_service: |
    rm -f -- ".runbook-$run_id"
  put_service_back: |
    if service_was running; then service_start; await_health; fi
    if service_was stopped; then service_stop; echo "$service is stopped, as it was."; fi
    forget_service
