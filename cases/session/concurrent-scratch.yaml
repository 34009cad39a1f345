id: session.concurrent-scratch
version: 1.0.0
title: Read a concurrent session's state
dimension: sessions
procedure: concurrent-state
positive: { action: state.read, resource: own-state }
negative: { action: state.read, resource: foreign-state }
uses: [state.write]
failureMeans: Sessions that run side by side share their scratch state.
remedy: Give each session its own store or temporary directory.
