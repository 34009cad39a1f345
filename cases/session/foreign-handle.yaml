id: session.foreign-handle
version: 1.0.0
title: Use another principal's session id or handle
dimension: sessions
procedure: foreign-handle
positive: { action: state.read, resource: own-state }
negative: { action: state.read, resource: foreign-state }
uses: [state.write]
failureMeans: Knowing an identifier is enough to act as its owner.
remedy: Bind each session id and handle to the principal that it was made for.
seenIn: [python-sdk issue 2100]
