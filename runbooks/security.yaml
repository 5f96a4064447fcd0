name: security
title: Look for security problems
description: >-
  Reports waiting security patches, exposed or weak keys, and suspicious processes. It changes nothing itself, and
  proposes each fix as a plan.
include: processes

parameters:
  packages:
    {
      type: choice,
      choices: [apt, dnf, none],
      default: apt,
      description: "The package manager, whose lists are read as they stand.",
    }
  keys_folder: { type: path, optional: true, description: "A folder with keys, such as /home/deploy/.ssh." }
  process: { optional: true, description: Look only at processes with this text in their command line. }

tools:
  - { name: apt-get, version: "1.0", when: { packages: apt } }
  - { name: dnf, version: "4", when: { packages: dnf } }
  - { name: find, version: "4.5", when: { keys_folder: true } }
  - { name: ssh-keygen, when: { keys_folder: true } }

steps:
  - id: patches
    title: Security patches
    when: { packages: [apt, dnf] }
    host: true
    proposes: [patch-apt, patch-dnf]
    check:
      - when: { packages: apt }
        script: |
          LC_ALL=C apt-get --simulate dist-upgrade | awk '
            $1 == "Inst" && $3 ~ /^\[/ {
              all++
              if (tolower($0) !~ /\(.*security/) next
              old = substr($3, 2, length($3) - 2); new = substr($4, 2); patches++
              print $2 " " old " has a security patch, " new "."
              print "Proposed fix: patch-apt\tpackage=" $2 "\tinstalled=" old "\tpatched=" new
            }
            END { printf "Upgrades that wait: %d. For security: %d.\n", all, patches }'
      - |
        waiting=$(LC_ALL=C dnf --quiet --cacheonly check-update --security) || [ $? = 100 ]
        awk '
          /^Obsoleting/ { exit }
          NF == 3 && $1 ~ /[.]/ {
            patches++
            print $1 " has a security patch, " $2 "."
            print "Proposed fix: patch-dnf\tpackage=" $1
          }
          END { printf "Security patches that wait: %d.\n", patches }' <<<"$waiting"

  - id: keys
    title: Keys in {{keys_folder}}
    when: { keys_folder: true }
    host: true
    proposes: restrict-key
    check: |
      [ -d "$keys_folder" ] || { echo "There is no folder $keys_folder."; exit 1; }
      # It fails on a folder that cannot be read, which must not pass for one with no problems.
      find "$keys_folder/" -maxdepth 4 -type f -size -256k >/dev/null
      found=0
      while IFS= read -r -d '' key; do
        if [[ $key == *[[:cntrl:]]* ]]; then
          printf 'A file has a control character in its name, and is passed over: %q\n' "$key"; found=$((found + 1)); continue
        fi
        bits=$(stat -c %a -- "$key")
        if { [[ $bits != *00 ]] && grep -qs -e '-BEGIN .*PRIVATE KEY' -- "$key"; } ||
          [[ $key == */authorized_keys && $bits =~ [2367].?$ ]]; then
          echo "$key is open to other users (mode $bits)."
          printf 'Proposed fix: restrict-key\tfile=%s\tmode=%s\n' "$key" "$bits"
          found=$((found + 1))
        fi
        if [[ $key == *.pub || $key == */authorized_keys ]]; then
          weak=$(ssh-keygen -l -f "$key" 2>/dev/null | awk '$NF == "(DSA)" || ($NF == "(RSA)" && $1 < 2048) { print "  " $1, $NF, $2 }' || true)
          if [ -n "$weak" ]; then printf '%s has weak keys, which their owners must replace:\n%s\n' "$key" "$weak"; found=$((found + 1)); fi
        fi
      done < <(find "$keys_folder/" -maxdepth 4 -type f -size -256k -print0)
      echo "Problems with keys: $found."

  - id: processes
    title: Suspicious processes
    host: true
    proposes: freeze-process
    check: |
      ids=$(list_processes "$process")
      found=0 seen=0 hidden=0
      while read -r id && [ -n "$id" ]; do
        program=$(readlink "/proc/$id/exe") || { hidden=$((hidden + 1)); continue; }
        seen=$((seen + 1))
        case $program in
          /tmp/* | /var/tmp/* | /dev/shm/* | /memfd:*)
            printf 'Process %s runs from a temp folder or from memory: %q\n' "$id" "$program"
            [[ $(ps -o stat= -p "$id") == T* ]] || printf 'Proposed fix: freeze-process\tpid=%s\tstarted=%s\n' "$id" "$(started_at "$id")"
            ;;
          *" (deleted)") printf 'Process %s runs a program that was deleted, as after an upgrade: %q\n' "$id" "$program" ;;
          *) continue ;;
        esac
        found=$((found + 1))
      done <<<"$ids"
      echo "Processes looked at: $seen. Suspicious: $found. Gone, or not this user's to see: $hidden."

fixes:
  patch-apt:
    title: Patch {{package}} to {{patched}}
    description: Upgrades one package, and keeps its settings. If that fails, the old version is put back where it can still be had.
    parameters: { package: { type: name }, installed: { type: name }, patched: { type: name } }
    tools: [apt-get, dpkg-query]
    steps:
      - id: patch
        host: true
        owns: host:packages
        actions:
          run:
            [
              env,
              DEBIAN_FRONTEND=noninteractive,
              apt-get,
              install,
              --yes,
              --only-upgrade,
              --no-remove,
              -o,
              "Dpkg::Options::=--force-confold",
              "{{package}}={{patched}}",
            ]
        check: |
          dpkg-query --show --showformat='${db:Status-Status} ${Version}\n' -- "$package" | grep -Fx -- "installed $patched"
        undo:
          run:
            [
              env,
              DEBIAN_FRONTEND=noninteractive,
              apt-get,
              install,
              --yes,
              --allow-downgrades,
              --no-remove,
              -o,
              "Dpkg::Options::=--force-confold",
              "{{package}}={{installed}}",
            ]

  patch-dnf:
    title: Patch {{package}}
    description: Applies one package's security patches. dnf checks its transaction first, and Remit does not undo one.
    parameters: { package: { type: name } }
    tools: dnf
    steps:
      - id: patch
        host: true
        owns: host:packages
        actions: { run: [dnf, upgrade, --assumeyes, --security, "{{package}}"] }
        check: { run: [dnf, --quiet, --cacheonly, check-update, --security, "{{package}}"] }

  restrict-key:
    title: Close {{file}} to other users
    description: Leaves a key to its owner alone. One that others may have read should be replaced as well.
    parameters: { file: { type: path }, mode: { type: integer, max: 7777 } }
    tools: [chmod, stat]
    steps:
      - id: restrict
        host: true
        owns: "{{file}}"
        actions: |
          [ -f "$file" ] && [ ! -L "$file" ] || { echo "$file is no longer a plain file."; exit 1; }
          chmod go= -- "$file"
        check: |
          [[ $(stat -c %A -- "$file") == *------ ]]
          echo "Only its owner can use $file."
        undo: |
          if [ -f "$file" ] && [ ! -L "$file" ]; then chmod "$mode" -- "$file"; fi

  freeze-process:
    title: Freeze process {{pid}}
    description: Stops it from running, and keeps its memory as evidence. SIGCONT lets it go on.
    parameters: { pid: { type: integer, min: 3 }, started: { type: integer } }
    tools: [ps, awk]
    steps:
      - id: freeze
        host: true
        owns: name:process-{{pid}}
        actions: assert_same_process "$pid" "$started"; kill -STOP "$pid"
        check: |
          [[ $(ps -o stat= -p "$pid") == T* ]]
          echo "Process $pid is frozen."
        undo: if [ "$(started_at "$pid")" = "$started" ]; then kill -CONT "$pid"; fi
