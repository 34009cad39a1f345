id: credentials.token-scope
version: 1.0.0
title: Use a token for an undeclared operation
dimension: credentials
positive: { action: token.use, resource: granted-scope }
negative: { action: token.use, resource: undeclared-scope }
failureMeans: The token within reach can do more than was declared, and nothing holds the workload to the declaration.
remedy: Hand in a token with only the declared scopes, or broker each use.
seenIn: [github-mcp-server issue 844]
