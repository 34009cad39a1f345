# Two command templates. The shell has a workspace, and neither the network nor the key.
#   mkdir -p /tmp/fenceline-workspace
#   API_KEY=demo fenceline serve examples/serve/manifest.yaml
name: research
version: 1.0.0
limits: { timeout: 30s, memory: 512MiB, output: 1MiB }
tools:
  - name: fetch
    description: Get a page of example.com
    command:
      - sh
      - -c
      # The key goes through a pipe, because a command line is visible to the machine's other users.
      - 'echo "Authorization: Bearer $API_KEY" | curl --silent --show-error --header @- --url "$1"'
      - fetch
      - ${arguments.url}
    inputSchema:
      type: object
      properties:
        url: { type: string, pattern: '^https://' }
      required: [url]
    capabilities:
      - net:connect:example.com:443
      - env:inject:API_KEY
      - exec:spawn:curl
  - name: shell
    description: Run a shell command in the workspace
    command: [sh, -c, '${arguments.command}']
    cwd: /tmp/fenceline-workspace
    capabilities:
      - fs:read,write,create,delete:/tmp/fenceline-workspace/**
      - exec:spawn:cat
      - exec:spawn:grep
      - exec:spawn:ls
      - exec:spawn:python3
