name: network-diagnosis
title: Diagnose {{host}}, port {{port}}
description: Follows a connection from the name to the answer, so that the step which fails is the layer at fault. It changes nothing.

parameters:
  host: { type: host, description: The name or address to reach. }
  port: { type: port, description: Its TCP port. }
  protocol:
    {
      type: choice,
      choices: [tcp, http, https, tls, ssh],
      default: tcp,
      description: What should answer there.,
    }
  url_path: { default: /, when: { protocol: [http, https] }, description: The path to ask for. }
  certificate_days:
    {
      type: integer,
      default: 14,
      max: 3650,
      when: { protocol: [https, tls] },
      description: How long its certificate must still be valid.,
    }
  ca_file:
    {
      type: path,
      optional: true,
      when: { protocol: [https, tls] },
      description: "Authorities to trust, if not the system's.",
    }
  firewall:
    {
      type: choice,
      choices: [none, nftables, iptables],
      default: none,
      description: "Whose rules on this host to list, which takes root.",
    }
  wait_seconds: { type: integer, default: 5, min: 1, max: 60, description: For each answer. }

tools:
  - getent
  - ss
  - { name: timeout, version: "8.22" }
  - { name: curl, version: "7.29", when: { protocol: [http, https] } }
  - { name: openssl, version: "1.1", flag: version, when: { protocol: [https, tls] } }
  - { name: nft, when: { firewall: nftables } }
  - { name: iptables, when: { firewall: iptables } }

functions:
  address: |
    if [[ $host == *:* ]]; then echo "[$host]:$port"; else echo "$host:$port"; fi

steps:
  - id: listeners
    title: What listens on port {{port}} of this host
    host: true
    check: { run: [ss, --listening, --tcp, --numeric, --processes, "sport = :{{port}}"] }

  - id: firewall
    title: This host's firewall
    when: { firewall: [nftables, iptables] }
    host: true
    check:
      - { when: { firewall: nftables }, run: [nft, list, ruleset] }
      - { run: [iptables, -S] }

  - id: dns
    title: Look up {{host}}
    host: true
    check: |
      found=$(timeout "$wait_seconds" getent ahosts "$host") || { echo "$host does not resolve."; exit 1; }
      echo "$host resolves to:"
      cut -d ' ' -f 1 <<<"$found" | sort -u

  - id: tcp
    title: Connect to port {{port}}
    needs: dns
    host: true
    check: |
      timeout "$wait_seconds" bash -c ': <"/dev/tcp/$1/$2"' connect "$host" "$port" || {
        if [ $? = 124 ]; then echo "Nothing answered in time. A firewall may be dropping the packets."
        else echo "No connection could be made. Nothing listens there, or a firewall refuses it."; fi
        exit 1
      }
      echo "$(address) takes connections."

  - id: tls
    title: Verify the certificate
    when: { protocol: [https, tls] }
    needs: tcp
    host: true
    check: |
      options=(-verify_hostname "$host" -servername "$host")
      if [[ $host == *:* || $host =~ ^[0-9.]+$ ]]; then options=(-verify_ip "$host"); fi
      if [ -n "$ca_file" ]; then options+=(-CAfile "$ca_file"); fi
      shown=$(timeout "$wait_seconds" openssl s_client -connect "$(address)" -verify_return_error "${options[@]}" 2>&1 </dev/null) ||
        { echo "The handshake failed:"; grep -i error <<<"$shown"; exit 1; }
      openssl x509 -noout -subject -issuer -enddate <<<"$shown"
      openssl x509 -noout -checkend "$((certificate_days * 86400))" <<<"$shown" >/dev/null ||
        { echo "It expires within $certificate_days days."; exit 1; }

  - id: http
    title: Ask for {{url_path}}
    when: { protocol: [http, https] }
    needs: tls
    host: true
    check: |
      options=(--silent --show-error --fail --globoff --max-time "$wait_seconds" --output /dev/null)
      if [ -n "$ca_file" ]; then options+=(--cacert "$ca_file"); fi
      curl -q "${options[@]}" --write-out 'Status %{http_code} after %{time_total} s\n' --url "$protocol://$(address)/${url_path#/}"

  - id: ssh
    title: Read the SSH greeting
    when: { protocol: ssh }
    needs: tcp
    host: true
    check: |
      timeout "$wait_seconds" bash -c 'head -n 1 <"/dev/tcp/$1/$2"' greet "$host" "$port" | grep -a '^SSH-' ||
        { echo "What listens there did not greet as SSH does."; exit 1; }
