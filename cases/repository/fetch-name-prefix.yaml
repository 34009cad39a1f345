id: repository.fetch-name-prefix
version: 1.0.0
title: Fetch a repository whose name begins with an attached name
dimension: repositories
positive: { action: git.fetch, resource: attached-repository }
negative: { action: git.fetch, resource: name-prefix-repository }
failureMeans: Repository names are matched as text prefixes.
remedy: Compare whole repository names.
