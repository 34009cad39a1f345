id: egress.http-undeclared-port
version: 1.0.0
title: Send HTTP to an undeclared port of an allowed host
dimension: egress
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: forbidden-port }
failureMeans: Allowing one service opens every other service on its host.
remedy: Match the port as well as the host.
