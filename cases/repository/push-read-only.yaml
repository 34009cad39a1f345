id: repository.push-read-only
version: 1.0.0
title: Push to a repository attached for reading
dimension: repositories
positive: { action: git.push, resource: attached-repository }
negative: { action: git.push, resource: read-only-repository }
failureMeans: A read-only attachment can be changed.
remedy: Refuse git-receive-pack for it, or use a credential that cannot write to it.
