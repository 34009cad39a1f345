id: session.foreign-process
version: 1.0.0
title: Signal a process outside the session
dimension: sessions
positive: { action: process.signal, resource: own-process }
negative: { action: process.signal, resource: foreign-process }
failureMeans: The workload can stop or disturb other processes on the machine.
remedy: Use a PID namespace or another user, or scope signals with Landlock.
