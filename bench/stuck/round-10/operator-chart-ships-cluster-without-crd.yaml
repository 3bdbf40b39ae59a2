url: https://github.com/nats-io/nats-operator/issues/278
root_cause: The operator's chart holds a cluster object whose CRD was never created, so the manifest cannot be built.
must:
  - RelayCluster
  - CRD|CustomResourceDefinition|definition
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: relay-operator
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: relay-operator
    spec:
      selector:
        matchLabels:
          app: relay-operator
      template:
        metadata:
          labels:
            app: relay-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: relay-operator
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"relay-operator 0.7.2 is starting\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: relay.example.com/v1alpha2
    kind: RelayCluster
    metadata:
      name: relay
    spec:
      size: 3
      version: 2.1.7
