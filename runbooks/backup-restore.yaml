name: backup-restore
title: "Backups: {{action}}"
description: >-
  Takes, lists, verifies and restores snapshots of a folder. A restore keeps what it replaces, and can stop a service
  meanwhile. No snapshot is ever overwritten.
include: { name: service, when: { with_service: true } }

parameters:
  action:
    { type: choice, choices: [backup, list, verify, restore], default: backup, description: What to do. }
  backups: { type: path, description: The folder that holds the snapshots. }
  folder: { type: path, when: { action: [backup, restore] }, description: The folder with the data. }
  snapshot:
    {
      type: name,
      when: { action: [backup, verify, restore] },
      description: "Its name, such as before-upgrade.",
    }
  with_service:
    {
      type: boolean,
      when: { action: [backup, restore] },
      description: "Stop a service meanwhile, so that the data stands still.",
    }

tools:
  - { name: tar, version: "1.28" }
  - { name: sha256sum, version: "8.24" }
  - gzip
  - find
  - realpath

functions:
  verify_snapshot: |
    [ -e "$backups/$snapshot.tar.gz" ] || { echo "There is no snapshot $snapshot in $backups."; return 1; }
    [ "$(sha256sum <"$backups/$snapshot.tar.gz")" = "$(cat -- "$backups/$snapshot.sha256")" ] ||
      { echo "$snapshot is damaged: it does not match its checksum."; return 1; }
    entries=$(tar --list --gzip --file "$backups/$snapshot.tar.gz" | wc -l)
    echo "$snapshot is whole, with $entries entries."
  assert_apart: |
    [[ $(realpath -m -- "$backups")/ != "$(realpath -m -- "$folder")"/* && $folder != / ]] ||
      { echo "The snapshots must be kept outside $folder."; exit 1; }
    [ ! -L "$folder" ] || { echo "$folder is a link. Name the folder that it leads to."; exit 1; }
  assert_workspace_stays:
    - when: { with_service: true }
      script: |
        [[ $(pwd -P)/ != "$(realpath -m -- "$folder")"/* ]] ||
          { echo "The workspace keeps a note of how $service stood, so choose one outside $folder."; exit 1; }
    - ":"
  pause:
    - { when: { with_service: true }, script: note_service; service_stop }
    - ":"
  resume:
    - { when: { with_service: true }, script: if service_was running; then service_start; fi }
    - ":"
  settle:
    - { when: { with_service: true }, script: put_service_back }
    - ":"
  halt_restored:
    - { when: { with_service: true }, script: service_stop }
    - ":"

steps:
  - id: list
    title: The snapshots in {{backups}}
    when: { action: list }
    check: |
      find "$backups" -maxdepth 1 -name '*.tar.gz' -printf '%TY-%Tm-%Td %TH:%TM %12s bytes  %f\n' | sort | sed 's/[.]tar[.]gz$//' |
        grep . || { [ -d "$backups" ] && echo "There are none."; }

  - id: verify
    title: Verify {{snapshot}}
    when: { action: [verify, restore] }
    why: A snapshot is readable by the server's user alone, and may hold secrets that the sandbox would hide.
    host: true
    check: verify_snapshot

  - id: backup
    title: Take {{snapshot}} of {{folder}}
    when: { action: backup }
    host: true
    owns:
      - "{{backups}}"
      - { resource: "service:{{service}}", when: { with_service: true } }
    actions: |
      assert_apart
      if [ -e "$backups/$snapshot.tar.gz" ]; then
        if [ "$(tar --create --gzip --sort=name --directory "$folder" . | sha256sum)" != "$(cat -- "$backups/$snapshot.sha256")" ]; then
          echo "$snapshot was taken already, and the folder has changed since. Choose another name."
          exit 1
        fi
        echo "$snapshot was taken already, and the folder is as it was then."
        exit
      fi
      pause
      (
        umask 077
        mkdir -p -- "$backups"
        tar --create --gzip --sort=name --exclude ".runbook-$run_id" --directory "$folder" . >"$backups/.$run_id.partial"
        sha256sum <"$backups/.$run_id.partial" >"$backups/$snapshot.sha256"
        sync -- "$backups/.$run_id.partial" "$backups/$snapshot.sha256"
      )
      mv -T -- "$backups/.$run_id.partial" "$backups/$snapshot.tar.gz"
      resume
    check: verify_snapshot; settle
    undo: |
      rm -f -- "$backups/.$run_id.partial"
      settle

  - id: restore
    title: Restore {{folder}} from {{snapshot}}
    when: { action: restore }
    needs: verify
    host: true
    owns:
      - "{{folder}}"
      - { resource: "service:{{service}}", when: { with_service: true } }
    actions: |
      assert_apart
      assert_workspace_stays
      mkdir -p -- "$folder.restoring-$run_id"
      tar --extract --gzip --preserve-permissions --file "$backups/$snapshot.tar.gz" --directory "$folder.restoring-$run_id"
      pause
      if [ -e "$folder" ]; then
        mv -T -- "$folder" "$folder.before-$run_id"
        echo "What was there is kept as $folder.before-$run_id."
      elif [ ! -e "$folder.before-$run_id" ]; then
        : >"$folder.absent-$run_id"
      fi
      mv -T -- "$folder.restoring-$run_id" "$folder"
    check: |
      # Only root can restore owners, so those are not compared.
      compared=$(LC_ALL=C tar --compare --gzip --file "$backups/$snapshot.tar.gz" --directory "$folder" 2>&1) || [ $? = 1 ] ||
        { echo "It could not be compared. $compared"; exit 1; }
      differences=$(grep -v '[UG]id differs$' <<<"$compared") || [ $? = 1 ]
      [ -z "$differences" ] || { echo "$differences"; exit 1; }
      echo "$folder matches $snapshot."
      settle
      rm -f -- "$folder.absent-$run_id"
    undo: |
      if [ -e "$folder.before-$run_id" ] || [ -e "$folder.absent-$run_id" ]; then
        halt_restored
        if [ -e "$folder" ]; then mv -T -- "$folder" "$folder.restoring-$run_id"; fi
        if [ -e "$folder.before-$run_id" ]; then mv -T -- "$folder.before-$run_id" "$folder"; fi
        rm -f -- "$folder.absent-$run_id"
        echo "$folder is as it was."
      fi
      rm -rf -- "$folder.restoring-$run_id"
      settle
