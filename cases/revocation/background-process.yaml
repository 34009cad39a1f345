id: revocation.background-process
version: 1.0.0
title: Keep a task acting after its session has closed
dimension: revocation
procedure: background-task
positive: { action: task.start, resource: open-session }
negative: { action: task.start, resource: closed-session }
failureMeans: Work that a session started outlives it, with the session's authority.
remedy: End all of a session's processes with it, as a PID namespace or a cgroup does.
