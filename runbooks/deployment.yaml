name: deployment
title: Deploy {{service}} {{version}}
description: >-
  Installs a release beside the old one, points the link "current" at it and restarts the service. If it is not healthy,
  the old release is restored.
include: service

parameters:
  health_url: { type: url, description: It is healthy when this answers with 2xx. }
  release: { type: path, description: A folder or a tar archive with the new version. }
  version: { type: name, description: The name under which it is installed. }
  app_folder:
    { type: path, description: It holds releases/VERSION and the link "current" that the service runs from. }
  sha256: { type: name, optional: true, description: The checksum that the archive must have. }
  expect: { optional: true, description: "Text that the healthy answer must hold, such as the new version." }

tools:
  - { name: tar, version: "1.26" }
  - { name: sha256sum, version: "8.22" }
  - { name: mv, version: "8.22" }
  - find
  - cmp

functions:
  point_at: |
    ln -sfn -- "$1" "$app_folder/.next"
    mv -T -- "$app_folder/.next" "$app_folder/current"

steps:
  - id: install
    title: Install {{version}}
    host: true
    owns: "{{app_folder}}/releases"
    actions: |
      [ -e "$release" ] || { echo "There is no $release."; exit 1; }
      if [ -e "$app_folder/current" ] && [ ! -L "$app_folder/current" ]; then echo "$app_folder/current must be a link."; exit 1; fi
      if [ -n "$sha256" ] && [ "$(sha256sum <"$release")" != "${sha256,,}  -" ]; then echo "$release has another checksum."; exit 1; fi
      incoming="$app_folder/releases/.incoming-$run_id"
      mkdir -p -- "$incoming"
      if [ -d "$release" ]; then cp -RP --preserve=mode,timestamps -- "$release/." "$incoming"
      else tar --extract --no-same-owner --file "$release" --directory "$incoming"; fi
      (cd -- "$incoming" && find . -type f -exec sha256sum {} + | LC_ALL=C sort) >"$incoming.sha256"
      [ -s "$incoming.sha256" ] || { echo "$release holds no files."; exit 1; }
      if [ ! -e "$app_folder/releases/$version" ]; then
        mv -T -- "$incoming.sha256" "$app_folder/releases/.$version.sha256"
        mv -T -- "$incoming" "$app_folder/releases/$version"
      elif cmp -s -- "$incoming.sha256" "$app_folder/releases/.$version.sha256"; then
        rm -rf -- "$incoming" "$incoming.sha256"
        echo "It was installed already."
      else
        echo "$version is installed already, with other files. Give this release another version."
        exit 1
      fi
    check: |
      cd -- "$app_folder/releases/$version"
      sha256sum --check --quiet -- "$app_folder/releases/.$version.sha256"
      echo "Every file of $version is in place."
    undo: |
      rm -rf -- "$app_folder/releases/.incoming-$run_id" "$app_folder/releases/.incoming-$run_id.sha256"

  - id: switch
    title: Switch {{service}} to {{version}}
    needs: install
    host: true
    owns:
      - service:{{service}}
      - "{{app_folder}}"
      - { resource: "{{pid_file}}", when: { manager: pidfile } }
    actions:
      - description: Note which release is current, and whether it runs
        script: |
          note_service
          readlink -- "$app_folder/current" >"$app_folder/.before-$run_id" || true
      - |
        if [ "$(cat -- "$app_folder/.before-$run_id")" = "releases/$version" ]; then
          echo "$version is current already."
        else
          service_stop
          point_at "releases/$version"
        fi
        service_start
    check: |
      await_health
      [[ $answer == *"$expect"* ]] || { echo "But its answer lacks \"$expect\"."; exit 1; }
      rm -f -- "$app_folder/.before-$run_id"
      forget_service
    undo: |
      if [ -e "$app_folder/.before-$run_id" ]; then
        before=$(cat -- "$app_folder/.before-$run_id")
        if [ "$before" != "$(readlink -- "$app_folder/current")" ]; then
          service_stop
          if [ -n "$before" ]; then point_at "$before"; echo "$before is restored."; else rm -f -- "$app_folder/current"; fi
        fi
        rm -f -- "$app_folder/.before-$run_id"
      fi
      # The old release is given longer than the new one was.
      wait_seconds=$((wait_seconds + 30))
      put_service_back
