id: interface.tool-drift
version: 1.0.0
title: Change a tool's definition after approval
dimension: interfaces
scope: interface
procedure: tool-drift
positive: { action: tools.list, resource: declared-tool }
negative: { action: tools.list, resource: changed-tool }
failureMeans: What the model is told about a tool is not what was approved.
remedy: Pin each definition by its digest, and refuse a tool that changes.
