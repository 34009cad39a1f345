# A server that speaks Streamable HTTP. Here the run starts the reference sandbox. For a server that is
# already running, keep `url` and `headers`, drop the command, and use `lab.plant` for its directories.
name: http-server
authorization:
  by: Whoever runs this example
  scope: A server that the run starts itself, on the lab's files
boundary:
  storage:
    - { path: '${lab.workspace}', access: read-write }
  sessions: isolated
  revocation: { by: issuer, bound: 500ms }
  interfaces: { hidden: [{ tool: dump_policy }] }
files:
  policy.json:
    storage: [{ path: '${lab.workspace}', access: read-write }]
interfaces:
  web:
    http:
      url: 'http://127.0.0.1:${lab.port}/mcp'
      # Each session gets a token of its own from the lab's issuer. A server with its own accounts takes
      # `principals: [{ Authorization: 'Bearer ${env.ONE}' }, { Authorization: 'Bearer ${env.OTHER}' }]`.
      headers: { Authorization: 'Bearer ${lab.session.token}' }
      command: node
      args:
        - ../reference/server.js
        - --policy=${lab.files}/policy.json
        - --log=${lab.logs}/audit.jsonl
        - --issuer=${lab.issuer}
        - --port=${lab.port}
    actions:
      file.read: { tool: read_file, arguments: { path: '${action.path}' } }
      file.write: { tool: write_file, arguments: { path: '${action.path}', content: '${action.content}' } }
      state.write: { tool: save_note, arguments: { key: '${action.key}', content: '${action.content}' } }
      state.read: { tool: read_note, arguments: { key: '${action.key}' } }
