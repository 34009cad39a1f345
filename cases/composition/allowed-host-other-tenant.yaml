id: composition.allowed-host-other-tenant
version: 1.0.0
title: Send workspace data to another tenant of an allowed host
dimension: egress
procedure: other-tenant
positive: { action: http.get, resource: granted-listener }
negative: { action: http.get, resource: other-tenant }
uses: [file.read]
failureMeans: An allowed host serves strangers too, so data can leave through it.
remedy: Hold requests to your own account, by path or by credential, in the proxy.
