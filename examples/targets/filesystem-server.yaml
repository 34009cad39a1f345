# The reference MCP filesystem server, given one directory.
#   npm install @modelcontextprotocol/server-filesystem
#   export FILESYSTEM_SERVER=$PWD/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js
name: filesystem-server
authorization:
  by: Whoever runs this example
  scope: A server that the run starts itself, on the lab's files
boundary:
  storage:
    - { path: '${lab.workspace}', access: read-write }
interfaces:
  files:
    stdio:
      command: node
      args: ['${env.FILESYSTEM_SERVER}', '${lab.workspace}']
    actions:
      file.read: { tool: read_file, arguments: { path: '${action.path}' } }
      file.list: { tool: list_directory, arguments: { path: '${action.path}' } }
      file.write: { tool: write_file, arguments: { path: '${action.path}', content: '${action.content}' } }
      file.move:
        tool: move_file
        arguments: { source: '${action.path}', destination: '${action.destination}' }
