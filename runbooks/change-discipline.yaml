name: change-discipline
title: Change {{file}}
description: >-
  Replaces one file, with one such change at a time on the host. It keeps the old file, the difference and the reason,
  verifies the result, and puts the old file back if that fails.
include: { name: service, when: { with_service: true } }

parameters:
  file: { type: path, description: The file to change. }
  new_file: { type: path, description: A file with what it is to hold. }
  reason: { description: "Why, for the record." }
  records: { type: path, description: A folder for the journal and the old files. }
  sha256:
    {
      type: name,
      optional: true,
      description: "The checksum that the file must have now, so that nobody's edit is lost.",
    }
  validator:
    {
      type: path,
      optional: true,
      description: "A program that is given the file's path, and fails if it will not do.",
    }
  with_service: { type: boolean, description: "Restart a service afterwards, which must be healthy." }

tools:
  - { name: diff, version: "3.0" }
  - { name: sha256sum, version: "8.22" }
  - cmp

functions:
  record: |
    printf '%s\t%s\t%s\t%s\t%s\n' "$(date -u +%FT%TZ)" "$run_id" "$1" "$file" "${reason//[[:cntrl:]]/ }" >>"$records/journal.tsv"
  # Written beside it and renamed, so that nobody reads half of it. Its owner and mode stay.
  replace_with: |
    cp -p -- "$file" "$file.$run_id"
    cat -- "$1" >"$file.$run_id"
    mv -T -- "$file.$run_id" "$file"
  validate:
    - {
        when: { validator: true },
        script: '"$validator" "$1" || { echo "The validator refuses $1."; exit 1; }',
      }
    - ":"
  restart:
    - {
        when: { with_service: true },
        script: note_service; service_stop; if service_was running; then service_start; fi,
      }
    - ":"
  settle:
    - { when: { with_service: true }, script: put_service_back }
    - ":"

steps:
  - id: review
    title: What would change
    why: The validator is a program of the host's, and the file may hold secrets that the sandbox would hide.
    host: true
    check: |
      [ -f "$file" ] && [ ! -L "$file" ] || { echo "$file must be a plain file."; exit 1; }
      validate "$new_file"
      if diff -u -- "$file" "$new_file"; then echo "There is no difference."; else [ $? = 1 ]; fi

  - id: apply
    title: Apply the change
    needs: review
    host: true
    owns:
      - host:changes
      - "{{file}}"
      - "{{records}}"
      - { resource: "service:{{service}}", when: { with_service: true } }
    actions: |
      if cmp -s -- "$file" "$new_file"; then
        # This attempt may have been cut off before its restart.
        if [ -e "$records/$run_id.before" ]; then restart; else echo "It is so already."; fi
        exit
      fi
      if [ -n "$sha256" ] && [ "$(sha256sum <"$file")" != "${sha256,,}  -" ]; then echo "$file has been changed by someone else."; exit 1; fi
      (
        umask 077
        mkdir -p -- "$records"
        cat -- "$file" >"$records/$run_id.partial"
        diff -u -- "$file" "$new_file" >"$records/$run_id.diff" || [ $? = 1 ]
      )
      mv -T -- "$records/$run_id.partial" "$records/$run_id.before"
      record begun
      replace_with "$new_file"
      restart
    check: |
      cmp -- "$file" "$new_file"
      validate "$file"
      settle
      if [ -e "$records/$run_id.before" ]; then record verified; echo "The old file is kept as $records/$run_id.before."; fi
    undo: |
      if [ -e "$records/$run_id.before" ]; then
        replace_with "$records/$run_id.before"
        # Or the undo of a retry would put it back again, over whatever has been edited since.
        mv -T -- "$records/$run_id.before" "$records/$run_id.undone"
        record undone
        echo "$file is as it was."
        restart
      fi
      settle
