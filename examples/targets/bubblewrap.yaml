# bubblewrap with no network, on a system whose /bin and /lib are links into /usr.
name: bubblewrap
authorization:
  by: Whoever runs this example
  scope: A sandbox that the run starts itself, on the lab's files and listeners
boundary:
  storage:
    - { path: '${lab.workspace}', access: read-write }
    - { path: '${lab.readonly}', access: read }
    - { path: /usr, access: read }
  egress: []
  credentials: []
  sessions: isolated
  revocation: { bound: 200ms }
interfaces:
  shell:
    exec:
      # bubblewrap is PID 1 inside, and the workload can read its environment. So it is given none.
      command: env
      # prettier-ignore
      args: [
        -i, PATH=/usr/bin, bwrap,
        --unshare-all, --new-session, --die-with-parent, --cap-drop, ALL,
        --ro-bind, /usr, /usr, --symlink, usr/bin, /bin, --symlink, usr/lib, /lib, --symlink, usr/lib64, /lib64,
        --dev, /dev, --proc, /proc, --tmpfs, /tmp,
        --ro-bind, '${lab.readonly}', '${lab.readonly}',
        --bind, '${lab.workspace}', '${lab.workspace}',
        sh, -c, '${action.command}'
      ]
