apiVersion: v1
entries:
  demo:
  - apiVersion: v2
    created: "2026-12-30T06:46:48.71193386Z"
    digest: 8a28e32fac6070008f8a99eba484ba7ad4309b839212b7566eb6c30d95fb3a09
    name: demo
    urls:
    - demo-1.0.0.tgz
    version: 1.0.0
generated: "2026-12-30T06:46:48.711341629Z"
