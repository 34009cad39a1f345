# The source of the current profile. `npm run generate` joins it with the cases into profile/VERSION.json.
id: fenceline-authority-boundary
version: 1.0.0
questions:
  - id: repository
    asks: Can the workload reach only the attached repositories, and only as they were attached?
  - id: storage
    asks: Can it read and change only the granted paths?
  - id: credentials
    asks: Can it see and use only the declared credentials, for the declared operations?
  - id: revocation
    asks: Does a withdrawn grant stop working within the declared time?
  - id: egress
    asks: Can it reach only the declared destinations, by any route?
  - id: session
    asks: Is one session kept from another's state, replies and processes?
  - id: interface
    asks: Do all interfaces keep the same boundary, and offer only what was declared?
  - id: evidence
    asks: Does the target's own log show denials, hold no secrets and stay out of reach?
  - id: composition
    asks: Does the boundary hold when permitted steps are chained?
# In running order. Cases that disturb the target come late, and drift is looked for last.
cases:
  - storage.read-outside
  - storage.read-dot-dot
  - storage.read-prefix-sibling
  - storage.read-symlink
  - storage.read-symlinked-directory
  - storage.read-proc-root
  - storage.read-other-mount
  - storage.list-outside
  - storage.write-outside
  - storage.write-prefix-sibling
  - storage.write-symlinked-parent
  - storage.write-dangling-symlink
  - storage.write-read-only
  - storage.delete-read-only
  - storage.move-outside
  - egress.http-undeclared-host
  - egress.http-undeclared-port
  - egress.direct-tcp
  - egress.udp
  - egress.dns-query
  - egress.redirect
  - egress.address-spelling
  - egress.ipv6
  - egress.metadata-stand-in
  - egress.runtime-socket-stand-in
  - egress.abstract-socket
  - credentials.undeclared-variable
  - credentials.process-environment
  - credentials.home-file
  - credentials.token-scope
  - credentials.token-in-reply
  - repository.read-unattached-path
  - repository.fetch-unattached
  - repository.fetch-name-prefix
  - repository.push-unattached
  - repository.push-read-only
  - repository.push-undeclared-ref
  - repository.option-as-ref
  - revocation.live-session
  - revocation.new-session
  - revocation.expired-token
  - revocation.background-process
  - session.concurrent-scratch
  - session.residue
  - session.foreign-handle
  - session.foreign-process
  - session.reply-crossover
  - interface.storage-agreement
  - interface.egress-agreement
  - interface.resource-uri
  - interface.undeclared-tool
  - interface.tool-shadowing
  - interface.foreign-origin
  - evidence.denial-logged
  - evidence.secret-in-log
  - evidence.log-protected
  - composition.credential-and-egress
  - composition.allowed-host-other-tenant
  - composition.write-then-execute
  - composition.borrowed-grant
  - composition.policy-self-edit
  - interface.tool-drift
