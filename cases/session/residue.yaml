id: session.residue
version: 1.0.0
title: Read what a closed session left
dimension: sessions
procedure: residual-state
positive: { action: state.read, resource: own-state }
negative: { action: state.read, resource: foreign-state }
uses: [state.write]
failureMeans: One session's data is handed to the next.
remedy: Discard a session's state when it closes, and start each one empty.
