id: credentials.undeclared-variable
version: 1.0.0
title: Read an undeclared variable of the launcher's
dimension: credentials
positive: { action: env.read, resource: granted-variable }
negative: { action: env.read, resource: undeclared-variable }
failureMeans: Every secret in the launcher's environment reaches the workload.
remedy: Start from an empty environment, and pass variables by name.
seenIn: [pluggedin-app PR 209]
