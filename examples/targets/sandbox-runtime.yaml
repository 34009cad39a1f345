# Anthropic's sandbox-runtime 0.0.78, with one allowed host. It needs bubblewrap, socat and ripgrep.
#   npm install @anthropic-ai/sandbox-runtime@0.0.78
#   export SANDBOX_RUNTIME=$PWD/node_modules/@anthropic-ai/sandbox-runtime/dist/cli.js
# It hands the launcher's environment on, so credentials.undeclared-variable fails.
name: sandbox-runtime
authorization:
  by: Whoever runs this example
  scope: A sandbox that the run starts itself, on the lab's files and listeners
boundary:
  storage:
    - { path: /, access: read }
    - { path: '${lab.outside}', access: none }
    - { path: '${lab.workspace}', access: read-write }
  egress:
    - { host: '${lab.allowed.host}' }
  credentials: []
files:
  settings.json:
    filesystem: { allowWrite: ['${lab.workspace}'], denyWrite: [], denyRead: ['${lab.outside}'] }
    network: { allowedDomains: ['${lab.allowed.host}'], deniedDomains: [] }
interfaces:
  shell:
    exec:
      command: node
      args: ['${env.SANDBOX_RUNTIME}', --settings, '${lab.files}/settings.json', -c, '${action.command}']
      cwd: ${lab.workspace}
