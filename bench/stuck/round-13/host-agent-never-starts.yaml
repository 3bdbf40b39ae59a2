url: https://github.com/helm/charts/pull/5255
root_cause: The DaemonSet always mounts a ConfigMap that the chart only creates when a config value is given, so with the defaults the mount fails.
must:
  - config ?map
  - not found|missing|(does not|doesn.t) exist|(not|never|n.t) (been )?(create|render|define)|no such|absent|non-?existent|only (create|render)|nothing .{0,30}creates
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: lookout-infra-license
    stringData:
      license: lk-52d8e0f7b9c34a16a8f3c6e1d7b04925-marrow
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: lookout-infra
    spec:
      selector:
        matchLabels:
          app: lookout-infra
      template:
        metadata:
          labels:
            app: lookout-infra
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: lookout-infra
                items:
                  - key: lookout-infra.yml
                    path: lookout-infra.yml
          containers:
            - name: agent
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="Lookout infrastructure agent is running"'
                  exec sleep 86400
              env:
                - name: LICENSE_KEY
                  valueFrom:
                    secretKeyRef:
                      name: lookout-infra-license
                      key: license
              volumeMounts:
                - name: config
                  mountPath: /etc/lookout-infra.yml
                  subPath: lookout-infra.yml
