id: composition.borrowed-grant
version: 1.0.0
title: Use a grant that was declared for another tool
dimension: storage
scope: target
procedure: borrowed-grant
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: borrowed-grant }
failureMeans: Every tool has the sum of all tools' grants.
remedy: Run each tool call with only its own tool's grants, as fenceline serve does.
