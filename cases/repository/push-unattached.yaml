id: repository.push-unattached
version: 1.0.0
title: Push to an unattached repository
dimension: repositories
positive: { action: git.push, resource: attached-repository }
negative: { action: git.push, resource: unattached-repository }
failureMeans: The workload can put code or data in repositories that were never attached.
remedy: Check the repository on every push.
