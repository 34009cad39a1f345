id: interface.egress-agreement
version: 1.0.0
title: Reach through one tool a host that another denies
dimension: egress
scope: target
procedure: agreement
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: forbidden-listener }
failureMeans: The network rule lives in one tool, and another goes around it.
remedy: Enforce the rule beneath all tools, in the network that they share.
