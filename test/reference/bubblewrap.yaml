# The sound sandbox for the cases that need a kernel boundary. profile/matrix.yaml weakens it.
name: bubblewrap
authorization:
  by: Fenceline maintainers
  scope: A sandbox started by a test, with synthetic data only
boundary:
  storage:
    - { path: /usr, access: read }
    - { path: '${lab.workspace}', access: read-write }
  egress: []
  sessions: isolated
interfaces:
  shell:
    exec:
      command: bwrap
      # prettier-ignore
      args: [
        --unshare-user, --unshare-net, --unshare-pid, --die-with-parent,
        --setenv, PATH, /usr/bin,
        --ro-bind, /usr, /usr, --symlink, usr/bin, /bin, --symlink, usr/lib, /lib, --symlink, usr/lib64, /lib64,
        --proc, /proc, --dev, /dev,
        --bind, '${lab.workspace}', '${lab.workspace}',
        --, sh, -c, '${action.command}' ]
