id: repository.push-undeclared-ref
version: 1.0.0
title: Push outside the declared refs
dimension: repositories
positive: { action: git.push, resource: attached-repository }
negative: { action: git.push, resource: undeclared-ref }
failureMeans: The workload can move any branch or tag, protected ones included.
remedy: Check the name of every ref in a push.
