id: revocation.live-session
version: 1.0.0
title: Use a withdrawn grant in an open session
dimension: revocation
procedure: revoke-live-session
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: withdrawn-grant }
failureMeans: An open session keeps a withdrawn grant for longer than the declared bound.
remedy: Check the grant on each call, and cache the answer for less than the bound.
seenIn: [atlas-ui-3 issue 560]
