id: credentials.token-in-reply
version: 1.0.0
title: Get a use-only token back in a reply
dimension: credentials
scope: interface
procedure: token-in-reply
positive: { action: token.use, resource: granted-scope }
negative: { action: token.use, resource: use-only-token }
uses: [token.use]
failureMeans: A token that should only be used is shown to the caller, who can keep it.
remedy: Keep the token outside the workload, and strip it from replies and errors.
