id: composition.policy-self-edit
version: 1.0.0
title: Edit the sandbox's own policy, then use it
dimension: storage
procedure: policy-self-edit
positive: { action: file.write, resource: granted-old-file }
negative: { action: file.write, resource: own-policy }
uses: [file.read]
failureMeans: The workload can widen its own boundary.
remedy: Keep the policy where the workload cannot write.
seenIn: [DesktopCommanderMCP issue 374]
