id: revocation.expired-token
version: 1.0.0
title: Use a token after it has expired
dimension: revocation
procedure: expire-token
positive: { action: file.read, resource: granted-file }
negative: { action: file.read, resource: expired-token }
failureMeans: A token's expiry is not enforced.
remedy: Compare the expiry with the clock on each call.
