namePrefix: k-
resources:
  - http://127.0.0.1:24817/base.yaml
